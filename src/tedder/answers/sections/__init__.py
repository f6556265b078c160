"""Sections of documents as answers: their tree, their pieces, and how a stretch of them is written out."""
