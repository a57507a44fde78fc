"""The code that makes items, and the suites that name its conditions. No models."""
