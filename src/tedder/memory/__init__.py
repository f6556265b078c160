"""Keep what people say that is worth keeping, and recall it for those who may hear it."""
