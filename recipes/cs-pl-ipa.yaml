# The phoneme-based systems of Chen and Avgustinova (WMT 2019): one network for text and IPA, and its lists rescored.
# Three paths compete, as in section 3.2. `phonemes: {groups: rules/phoneme-groups.tsv}` merges similar phonemes.

extends: cs-pl-transformer.yaml

helpers: [transformer, transformer-replacement]

systems:
  phoneme: &phoneme
    translator: neural
    phonemes: {enabled: true, text_path: true}
  phoneme-reranked:
    <<: *phoneme
    rerank:
      systems: [transformer]
      weights: equal  # Ours: the paper gives none.
