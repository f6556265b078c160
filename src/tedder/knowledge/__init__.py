"""Keep sources in step with files and sites."""
