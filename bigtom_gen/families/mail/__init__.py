"""Who knows what, from a record of emails."""
