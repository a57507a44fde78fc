"""Reading and writing splits, and the BigToM authors' file."""
