"""Splits and every kind of run, as they are on the disk."""
