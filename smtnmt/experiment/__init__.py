"""A run from its recipe to its results, and the other work that goes through the cache."""
