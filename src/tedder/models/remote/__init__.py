"""Models behind an HTTP API. Every request is reserved in a budget and recorded in a trace."""
