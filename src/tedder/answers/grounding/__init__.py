"""Whether evidence supports what an answer says."""
