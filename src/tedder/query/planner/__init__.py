"""Turn a question into the queries that it could mean."""
