"""Editor features, as pure functions on offsets. Knows nothing of the protocol."""
