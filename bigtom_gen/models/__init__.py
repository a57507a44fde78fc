"""Calling a model: the journal, pacing and cost that wrap every back end."""
