"""Tuning the weights of a model's features."""
