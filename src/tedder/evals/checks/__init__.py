"""What an answer, and the way to it, can be held to."""
