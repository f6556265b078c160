"""Answers that a language model writes, from evidence that Tedder gathers and checks."""
