"""Putting items to models."""
