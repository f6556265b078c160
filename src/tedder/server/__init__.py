"""Translate OpenAI's API and MCP to calls, for a team that shares one home."""
