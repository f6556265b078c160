"""What every package needs, and no more."""
