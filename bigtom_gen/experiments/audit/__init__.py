"""Shortcuts, repetition and diversity of a split."""
