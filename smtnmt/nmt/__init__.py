"""Neural translation: Marian trains and decodes ensembles, and CTranslate2 does the rest."""
