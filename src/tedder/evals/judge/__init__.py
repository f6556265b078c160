"""Decide, with no key and no network, whether an answer says what a known good answer says."""
