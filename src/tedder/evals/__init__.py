"""Put cases to any assistant, score its answers, compare runs and report."""
