"""Small local models that embed, rerank and read; remote language models; and the budget for those."""
