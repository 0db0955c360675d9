# The phoneme-based systems of Chen and Avgustinova (WMT 2019): one network for text and IPA, and its lists rescored.
# `phonemes: {text_path: true}` adds the path from text to text, and `groups: rules/phoneme-groups.tsv` merges phonemes.

extends: cs-pl-transformer.yaml

helpers: [transformer, transformer-replacement]

systems:
  phoneme: &phoneme
    translator: neural
    phonemes: {enabled: true}
  phoneme-reranked:
    <<: *phoneme
    rerank:
      systems: [transformer]
      weights: equal  # Ours: the paper gives none.
