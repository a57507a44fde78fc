"""Games and agents."""
