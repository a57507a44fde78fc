"""Items, answer kinds, the four interfaces, and what every stage needs: errors, seeds and files."""
