"""Importing question sets."""
