# The phrase-based baseline of Chen and Avgustinova (WMT 2019), section 4.1.
# The languages come from the data file, so --data makes this a recipe for any pair.

extends: parts/chen-avgustinova.yaml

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
