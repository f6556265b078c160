"""Words, numbers, dates, units and sentences."""
