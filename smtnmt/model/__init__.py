"""Using a trained system: its folder, its settings, its translator and its reranking."""
