"""The cached steps, by subject. Each is a thin adapter over a function of a lower layer."""
