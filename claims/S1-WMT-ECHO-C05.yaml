id: S1-WMT-ECHO-C05
title: The short-echo advantage survives fair baselines
statement: >-
  Read from its root alone, a tree echoes windows of 3 to 8 tokens at the published thresholds, and its exact match is
  at least 0.05 above that of a GRU, a Transformer and a pointer of its size. Each model gets 2,800 updates of 32
  windows.
falsified_if: >-
  The tree's token accuracy is under 0.97 or its exact match under 0.75, or a baseline comes within 0.05 of its exact
  match.
scope:
  in:
    - the published vocabulary size, width and number of training sentences, with new windows from them at every step
    - four small models of one size, on the same batches for the same number of steps
    - the tree and the GRU answer from one vector, while the Transformer and the pointer keep every token in view
    - a task that is nearly the identity for those two; no model can lead by 0.05 where one of them is above 0.95
  out:
    - longer windows
    - wider models, and training to convergence; the tree and the GRU may still be improving
    - translation and semantics
depends_on: [S1-WMT-ECHO-C01]
run:
  probe: treeheap.probes.echo_tree
  params:
    corpus: generated
    tasks:  # name: [kind, shortest window, longest window]
      short: [echo, 3, 8]
    vocab: 2048
    train_size: 2400
    test_size: 1000
    test_windows: 1000
    dim: 96
    steps: 2800
    batch: 32
    tree_rate: 0.1
    gru_rate: 0.003
    transformer_rate: 0.003
    pointer_rate: 0.003
  inputs: {data: null}
  siblings: [en, zh]
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  token_accuracy: tree.accuracy.short >= 0.97
  exact_match: tree.exact >= 0.75
  beats_gru: tree.exact - gru.exact >= 0.05
  beats_transformer: tree.exact - transformer.exact >= 0.05
  beats_pointer: tree.exact - pointer.exact >= 0.05
validity:
  matched_size: size_ratio <= 1.02
  named_budget: min(tree.updates, gru.updates, transformer.updates, pointer.updates) >= 2800
  learnt: max(tree.accuracy.short, gru.accuracy.short, transformer.accuracy.short, pointer.accuracy.short) >= 0.97
profiles:
  wmt: {params: {corpus: wmt}}
