"""Expectations and an observation give mismatches. Knows nothing of YAML or processes."""
