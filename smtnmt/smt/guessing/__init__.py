"""Translating words that the phrase table lacks: by their spelling, and by other forms of their stem."""
