"""Steering, writing, verifying and revising scenarios."""
