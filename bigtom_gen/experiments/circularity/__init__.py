"""Whether models do better on the splits that they generated."""
