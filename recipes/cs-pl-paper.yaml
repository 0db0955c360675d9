# All nine systems of Chen and Avgustinova (WMT 2019), in the paper's tables.

extends: [cs-pl-pbsmt-variants.yaml, cs-pl-rnn.yaml, cs-pl-ipa.yaml]

helpers: []

paper:
  tables:
    Table 2, baselines: [pbsmt, rnn, transformer]
    Table 4, phrase-based: [pbsmt, pbsmt-bpe, pbsmt-replacement, pbsmt-bpe-replacement]
    Table 5, neural: [transformer, transformer-replacement, phoneme, phoneme-reranked]
