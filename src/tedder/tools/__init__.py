"""Tools: each is one typed function, which a model or the local router calls."""
