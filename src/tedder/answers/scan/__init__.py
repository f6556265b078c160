"""Questions about everything, which a language model answers by reading every item."""
