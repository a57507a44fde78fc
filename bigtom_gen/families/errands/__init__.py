"""What someone wants and wrongly believes, from what they do."""
