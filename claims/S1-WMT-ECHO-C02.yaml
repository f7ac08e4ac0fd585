id: S1-WMT-ECHO-C02
title: Long echo through the root
statement: >-
  Read from its root alone, a tree echoes windows of 8 to 16 and of 16 to 32 tokens with a token accuracy of at least
  0.97, and no more than 0.05 under a GRU, a Transformer or a pointer of its size. Each model gets 1,920 updates of 32
  windows.
falsified_if: At either length the tree's token accuracy is under 0.97, or more than 0.05 under a baseline's.
scope:
  in:
    - windows of running English text in a vocabulary of 256 tokens; one model learns both lengths
    - four small models of one size, on the same batches for the same number of steps
    - the tree and the GRU answer from one vector, while the Transformer and the pointer keep every token in view
  out:
    - windows longer than those in training
    - wider models, and training to convergence; the tree and the GRU may still be improving
    - translation and semantics
depends_on: [S1-WMT-ECHO-C01]
run:
  probe: treeheap.probes.echo_tree
  params:
    corpus: generated
    tasks:  # name: [kind, shortest window, longest window]
      medium: [echo, 8, 16]
      long: [echo, 16, 32]
    vocab: 256
    train_size: 8000
    test_size: 1000
    test_windows: 1000
    dim: 128
    steps: 1920
    batch: 32
    tree_rate: 0.03
    gru_rate: 0.003
    transformer_rate: 0.003
    pointer_rate: 0.003
  inputs: {data: null}
  siblings: [en, zh]
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  reads_medium: tree.accuracy.medium >= 0.97
  reads_long: tree.accuracy.long >= 0.97
  matches_gru: min(tree.accuracy.medium - gru.accuracy.medium, tree.accuracy.long - gru.accuracy.long) >= -0.05
  matches_transformer: >-
    min(tree.accuracy.medium - transformer.accuracy.medium, tree.accuracy.long - transformer.accuracy.long) >= -0.05
  matches_pointer: >-
    min(tree.accuracy.medium - pointer.accuracy.medium, tree.accuracy.long - pointer.accuracy.long) >= -0.05
validity:
  matched_size: size_ratio <= 1.02
  named_budget: min(tree.updates, gru.updates, transformer.updates, pointer.updates) >= 1920
  learnt_medium: >-
    max(tree.accuracy.medium, gru.accuracy.medium, transformer.accuracy.medium, pointer.accuracy.medium) >= 0.97
  learnt_long: max(tree.accuracy.long, gru.accuracy.long, transformer.accuracy.long, pointer.accuracy.long) >= 0.97
profiles:
  wmt: {params: {corpus: wmt}}
