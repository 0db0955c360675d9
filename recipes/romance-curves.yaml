# The learning curves of Friedland, Zeltser and Levy: a transformer for each of 20 pairs and 9 shares of the data.
# docs/curves.md lists where Marian differs from the paper's fairseq.

extends: parts/friedland.yaml

systems:
  transformer: {translator: neural}

training:
  epochs: 50
  updates: 1000000  # So that the epochs alone end a training, whatever its share of the data.
  label_smoothing: 0.1  # Ours: the paper gives no value.
  averaging: false
  patience: 0
neural:
  beam: 5
  beam_patience: 1
  length_power: 1

sizes:
  paper:
    network: {layers: 6, width: 256, hidden: 1024, heads: 4, dropout: 0.3}
    training:
      batch_tokens: 8000
      least_updates: 4500  # Ours: 50 epochs of a fifth of IWSLT'14 would end before the warm-up does.
      learning_rate: 0.0005
      warmup: 4000
      plateau: 1
      weight_decay: 0.0001
    neural: {bpe_merges: 10000, min_count: 3}  # Ours: the paper names no vocabulary.
  cpu:
    network: {width: 128, hidden: 384, dropout: 0.05}
    training: {epochs: 12, least_updates: 1000}
    neural: {bpe_merges: 2000, min_count: 3}
  smoke:  # Runs every step, and learns next to nothing.
    network: {layers: 1, width: 16, hidden: 32, heads: 1, dropout: 0}
    training: {updates: 40, batch_tokens: 300, least_updates: 40, learning_rate: 0.02, warmup: 0.1}
    neural: {bpe_merges: 100, min_count: 10, beam: 1}
    curves: {dev_lines: 50, test_lines: 100}
