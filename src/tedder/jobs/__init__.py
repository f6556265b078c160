"""Durable work: a stored kind, arguments and scope, with handlers registered from above."""
