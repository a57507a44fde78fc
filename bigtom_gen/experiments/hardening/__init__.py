"""Finding the plots that a model fails."""
