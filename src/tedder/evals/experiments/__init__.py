"""Ready experiments. Each only makes cases and charts: the one runner, judge and report do the rest."""
