"""When a job is to run: read from words or cron, and stepped through in a time zone."""
