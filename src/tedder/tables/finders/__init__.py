"""Find tables in documents and in sets of files, with no model."""
