"""Training and running networks with Marian."""
