"""TradeCraft: trading for the parts of a secret target."""
