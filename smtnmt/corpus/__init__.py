"""Reading, cleaning and splitting corpora, and the default data."""
