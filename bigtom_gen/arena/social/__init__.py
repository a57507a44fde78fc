"""Conversations between two people with private goals."""
