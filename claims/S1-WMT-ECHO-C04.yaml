id: S1-WMT-ECHO-C04
title: A subheap can be read from its node
statement: >-
  Read from the addressed node alone, a tree gives back the left subheap, the right one, the one at a path, and a
  window, each with a token accuracy of at least 0.97, and no more than 0.05 under a GRU, a Transformer or a pointer of
  its size. Each model gets 3,360 updates of 32 windows.
falsified_if: For one kind of address the tree's token accuracy is under 0.97, or more than 0.05 under a baseline's.
scope:
  in:
    - heaps of 12 to 16 tokens; a window is read from the lowest node over all of it
    - the tree and the GRU are handed the addressed node, and every model is told which positions are asked for
    - one model learns all four kinds of address
    - four small models of one size, on the same batches for the same number of steps
    - the tree and the GRU answer from one vector, while the Transformer and the pointer keep every token in view
  out:
    - finding the addressed node, which is computed and not learnt
    - reading a subheap out of the root
    - wider models, and training to convergence; the tree and the GRU may still be improving
    - translation and semantics
depends_on: [S1-WMT-ECHO-C01]
run:
  probe: treeheap.probes.echo_tree
  params:
    corpus: generated
    tasks:  # name: [kind, shortest window, longest window]
      left: [left, 12, 16]
      right: [right, 12, 16]
      path: [path, 12, 16]
      window: [window, 12, 16]
    vocab: 256
    train_size: 8000
    test_size: 1000
    test_windows: 1000
    dim: 96
    steps: 3360
    batch: 32
    tree_rate: 0.1
    gru_rate: 0.001
    transformer_rate: 0.003
    pointer_rate: 0.003
  inputs: {data: null}
  siblings: [en, zh]
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  reads_subheaps: min(tree.accuracy.left, tree.accuracy.right, tree.accuracy.path) >= 0.97
  reads_windows: tree.accuracy.window >= 0.97
  matches_gru: >-
    min(tree.accuracy.left - gru.accuracy.left, tree.accuracy.right - gru.accuracy.right, tree.accuracy.path -
    gru.accuracy.path, tree.accuracy.window - gru.accuracy.window) >= -0.05
  matches_transformer: >-
    min(tree.accuracy.left - transformer.accuracy.left, tree.accuracy.right - transformer.accuracy.right,
    tree.accuracy.path - transformer.accuracy.path, tree.accuracy.window - transformer.accuracy.window) >= -0.05
  matches_pointer: >-
    min(tree.accuracy.left - pointer.accuracy.left, tree.accuracy.right - pointer.accuracy.right, tree.accuracy.path -
    pointer.accuracy.path, tree.accuracy.window - pointer.accuracy.window) >= -0.05
validity:
  matched_size: size_ratio <= 1.02
  named_budget: min(tree.updates, gru.updates, transformer.updates, pointer.updates) >= 3360
  learnt_left: max(tree.accuracy.left, gru.accuracy.left, transformer.accuracy.left, pointer.accuracy.left) >= 0.97
  learnt_right: max(tree.accuracy.right, gru.accuracy.right, transformer.accuracy.right, pointer.accuracy.right) >= 0.97
  learnt_path: max(tree.accuracy.path, gru.accuracy.path, transformer.accuracy.path, pointer.accuracy.path) >= 0.97
  learnt_window: >-
    max(tree.accuracy.window, gru.accuracy.window, transformer.accuracy.window, pointer.accuracy.window) >= 0.97
profiles:
  wmt: {params: {corpus: wmt}}
