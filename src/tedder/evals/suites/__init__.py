"""Read, expand, sample and write suites of cases."""
