"""Translating out-of-vocabulary words: by their spelling, and by other forms of their stem."""
