defaults:
  - optimiser: sgd
  - _self_
seed: 0
steps: 500
