"""Reports of runs: the figures, and each form that they are written in."""
