# The networks of Chen and Avgustinova (WMT 2019). The paper gives the vocabulary, and names the transformer of Vaswani
# et al. (2017), which is what sizes.yaml has.

extends: chen-avgustinova.yaml

sizes:
  paper:
    neural: {bpe_merges: 36000}  # The paper's 36,000 units, give or take the letters: docs/paper.md says why.
