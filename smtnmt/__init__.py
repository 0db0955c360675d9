"""Machine translation between related languages."""
