"""Transforms between the text that people write and the tokens that models see."""
