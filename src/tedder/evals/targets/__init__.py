"""What can be put to the test: Tedder, a bare model, an HTTP endpoint, a function or a command."""
