"""Answers that are computed from tables."""
