"""Prompting methods, reading replies, and the runner."""
