"""Studies of learning curves: one system for each language pair and share of the data."""
