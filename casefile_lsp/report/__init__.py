"""Reports for terminals, agents and CI."""
