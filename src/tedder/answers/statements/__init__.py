"""Answers that are read or computed from the cells of a statement."""
