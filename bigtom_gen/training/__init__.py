"""Rewards for TRL, and a recipe that trains a model with them."""
