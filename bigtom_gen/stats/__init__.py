"""Numbers in, estimates out. No I/O."""
