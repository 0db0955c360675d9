# The transformer baseline of Chen and Avgustinova (WMT 2019), and the same with their Table 1's replacement.
# A shallow model back-translates the monolingual text. Four left-to-right networks list translations together, and four
# right-to-left ones rescore them.

extends: parts/networks.yaml

systems:
  transformer: &transformer
    translator: neural
    neural: {models: 4, right_to_left: 4, back_translation: 1}
  transformer-replacement:
    <<: *transformer
    text:
      replace: rules/cs-pl.tsv

sizes:
  paper:
    systems:  # The paper does not say how shallow its reverse model is.
      transformer: &three-layers {neural: {back_translation: 3}}
      transformer-replacement: *three-layers
