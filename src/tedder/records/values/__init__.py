"""Read numbers, dates and flags as people write them."""
