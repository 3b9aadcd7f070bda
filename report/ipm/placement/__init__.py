"""Which ranks should share a node."""
