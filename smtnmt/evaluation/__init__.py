"""Scoring translations, testing their differences, and showing both."""
