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

paper:
  bleu:
    pbsmt-bpe: {devtest: "12.21", test: "7.90"}
    pbsmt-replacement: {devtest: "11.53", test: "5.31*"}
    pbsmt-bpe-replacement: {devtest: "11.89", test: "6.71*"}
  expansion: {acquis: "119.23", europarl: "118.09", wikititles: "238.96", mono/news2018: "145.81"}
  note: "* Tuned on only part of the dev set."
