"""Phrase-based translation: alignment, phrase tables, language models, search and tuning."""
