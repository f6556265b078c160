"""What a chat message says and wants, by rule. Nothing here needs a model or the store."""
