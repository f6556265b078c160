"""Runs and gates as files."""
