"""Small local models: embed, rerank and read."""
