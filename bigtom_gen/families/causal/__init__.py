"""Templates, conditions, and their expansion into items. No models, and no I/O beyond loading."""
