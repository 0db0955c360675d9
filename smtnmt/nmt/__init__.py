"""Neural translation: PyTorch or Marian trains, and CTranslate2 runs single transformers."""
