"""A plan gives an observation. Never sees an expectation."""
