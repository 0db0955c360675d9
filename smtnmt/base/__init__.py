"""Errors, files, programs and progress: what every other layer needs."""
