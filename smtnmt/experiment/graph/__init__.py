"""Building a system's graph of steps. Nothing here reads text or trains."""
