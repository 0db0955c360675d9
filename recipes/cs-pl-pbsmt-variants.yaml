# Tables 3 and 4 of Chen and Avgustinova (WMT 2019): the baseline, with joint BPE, with respelling, and with both.

extends: cs-pl-pbsmt.yaml

systems:
  pbsmt-bpe:
    text:
      bpe_merges: &merges 4000  # Ours: the paper gives no number for these systems.
    lm: &longer-ngrams {order: 7}
    phrases: &longer-phrases {max_length: 6}
  pbsmt-replacement:
    text:
      replace: rules/cs-pl.tsv
  pbsmt-bpe-replacement:
    text:
      replace: rules/cs-pl.tsv
      bpe_merges: *merges
    lm: *longer-ngrams
    phrases: *longer-phrases
