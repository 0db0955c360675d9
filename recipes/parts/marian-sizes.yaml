# What each size means for a system that Marian trains. This lies beneath the recipe, in place of sizes.yaml.

extends: sizes.yaml

neural: {trainer: marian}
training: {guided_alignment: 0}

sizes:
  cpu:  # One network takes about an hour on two cores, however large the corpus.
    network: {layers: 2, width: 128, hidden: 512, heads: 4, dropout: 0.05}
    training:
      epochs: 50
      updates: 38000
      batch_tokens: 600
      learning_rate: 0.002
      warmup: 0.021
      plateau: 5
      cooldown: 0.2
      weight_decay: 0
      label_smoothing: 0.1
      averaging: true
      patience: 5
    # A network this small leaves words out, so its search favours longer translations.
    neural: {bpe_merges: 2000, min_count: 5, beam: 5, beam_patience: 2, length_power: 1.5}
