"""Rewrite a follow-up as a question that stands alone."""
