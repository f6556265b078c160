"""Answers that are taken from the passages that a search finds."""
