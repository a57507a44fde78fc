"""How far a split and suite can be solved without understanding, and how varied the split is."""
