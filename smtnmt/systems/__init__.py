"""The steps, and how each kind of system is composed of them."""
