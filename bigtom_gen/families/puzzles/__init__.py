"""What the bundled ladders share."""
