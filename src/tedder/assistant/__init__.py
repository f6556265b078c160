"""One turn: gather evidence, answer, and keep the trace."""
