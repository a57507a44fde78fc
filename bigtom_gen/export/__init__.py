"""Writing a split in the forms that other tools read."""
