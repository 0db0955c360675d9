"""Recipes and data files: their schemas, and how they are read."""
