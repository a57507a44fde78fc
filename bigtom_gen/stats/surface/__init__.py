"""How far surface cues solve a set of items."""
