"""Have workers, on any machines that share the store, put a run's cases to its target."""
