# The study of Friedland, Zeltser and Levy with phrase-based systems in place of its transformers, for a laptop.

extends: parts/friedland.yaml

systems:
  pbsmt: {}

tuning: {rounds: 6, restarts: 10}

sizes:  # `cpu` and `paper` are the same.
  smoke:
    tuning: {rounds: 0}
    search: {stack_size: 10}
    curves: {dev_lines: 50, test_lines: 200}
