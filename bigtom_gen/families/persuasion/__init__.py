"""Which truths to tell, so that people who value and know different things all choose one plan."""
