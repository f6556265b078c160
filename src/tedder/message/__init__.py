"""A text and its history, read once as a Message."""
