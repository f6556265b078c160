"""Make more of a suite: variants of its questions, known good answers, and context items."""
