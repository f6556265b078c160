"""Find, type, combine and relate tables."""
