"""OpenAI's API: the same routes, fields and events."""
