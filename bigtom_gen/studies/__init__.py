"""Studies with people: what each is shown, and the record of what they answered. No pages."""
