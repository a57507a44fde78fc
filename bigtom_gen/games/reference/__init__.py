"""A reference game, with Collaborative Rational Speech Acts."""
