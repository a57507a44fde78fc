"""Games, agents and rewards."""
