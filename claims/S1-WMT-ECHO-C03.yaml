id: S1-WMT-ECHO-C03
title: Noisy echo through the root
statement: >-
  Read from its root alone, a tree restores a masked token, a dropped token and two swapped tokens at least twice as
  often as a constant guess, and no more than 0.05 less often than a GRU, a Transformer or a pointer of its size. Each
  model gets 6,600 updates of 64 windows.
falsified_if: >-
  For one kind of damage, the tree's accuracy at the damaged positions is under twice the guess's, or more than 0.05
  under a baseline's.
scope:
  in:
    - windows of 4 to 8 tokens with one damage each, scored at the damaged positions; one model learns all three kinds
    - a vocabulary of 128 tokens, so a token is a letter or a few, and spelling gives most of the context
    - four small models of one size, on the same batches for the same number of steps
    - the tree and the GRU answer from one vector, while the Transformer and the pointer keep every token in view
  out:
    - longer context, several damages at once, and swaps of tokens that are not neighbours
    - wider models, and training to convergence; the tree and the GRU may still be improving
    - translation and semantics
depends_on: [S1-WMT-ECHO-C01]
run:
  probe: treeheap.probes.echo_tree
  params:
    corpus: generated
    tasks:  # name: [kind, shortest window, longest window]
      mask: [mask, 4, 8]
      drop: [drop, 4, 8]
      swap: [swap, 4, 8]
    vocab: 128
    train_size: 8000
    test_size: 1000
    test_windows: 3000
    dim: 64
    steps: 6600
    batch: 64
    tree_rate: 0.03
    gru_rate: 0.01
    transformer_rate: 0.03
    pointer_rate: 0.01
  inputs: {data: null}
  siblings: [en, zh]
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  restores: min(tree.accuracy.mask, tree.accuracy.drop, tree.accuracy.swap) >= 2 * guess
  matches_gru: >-
    min(tree.accuracy.mask - gru.accuracy.mask, tree.accuracy.drop - gru.accuracy.drop, tree.accuracy.swap -
    gru.accuracy.swap) >= -0.05
  matches_transformer: >-
    min(tree.accuracy.mask - transformer.accuracy.mask, tree.accuracy.drop - transformer.accuracy.drop,
    tree.accuracy.swap - transformer.accuracy.swap) >= -0.05
  matches_pointer: >-
    min(tree.accuracy.mask - pointer.accuracy.mask, tree.accuracy.drop - pointer.accuracy.drop, tree.accuracy.swap -
    pointer.accuracy.swap) >= -0.05
validity:
  matched_size: size_ratio <= 1.02
  named_budget: min(tree.updates, gru.updates, transformer.updates, pointer.updates) >= 6600
  learnt_mask: >-
    max(tree.accuracy.mask, gru.accuracy.mask, transformer.accuracy.mask, pointer.accuracy.mask) >= 2 * guess
  learnt_drop: >-
    max(tree.accuracy.drop, gru.accuracy.drop, transformer.accuracy.drop, pointer.accuracy.drop) >= 2 * guess
  learnt_swap: >-
    max(tree.accuracy.swap, gru.accuracy.swap, transformer.accuracy.swap, pointer.accuracy.swap) >= 2 * guess
profiles:
  wmt: {params: {corpus: wmt}}
