# The phrase-based baseline of Chen and Avgustinova (WMT 2019), section 4.1.
# The languages come from the data file, so --data makes this a recipe for any pair.

data: data/cs-pl-catalogs.yaml
seed: 1

text:
  truecase: true
  max_tokens: 100
lm:
  order: 5
  combine: interpolate
align:
  heuristic: grow-diag-final-and  # The paper names none: this is Moses' usual one.
phrases:
  max_length: 5
  # The paper names neither of these: they are Moses' usual ones.
  smoothing: good-turing
  reordering: msd-bidirectional-fe

systems:
  pbsmt: {}

paper:
  name: Chen and Avgustinova 2019
  data: wmt19-cs-pl
  bleu:
    pbsmt: {devtest: "11.58", test: "9.62"}
