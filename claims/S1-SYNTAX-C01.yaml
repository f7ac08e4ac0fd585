id: S1-SYNTAX-C01
title: A kernel reads local syntax
statement: >-
  From 175 generated dependency trees, or up to 700 real ones, a kernel learns which heads govern a subject, an object
  and a modifier better than flat models of matched size that get the same edges, and better than itself on shuffled
  trees. Each gets 500 updates.
falsified_if: >-
  Its macro F1 is less than 0.01 above the better of a GRU and a Transformer, or less than 0.05 above its own on
  shuffled trees.
scope:
  in:
    - given part-of-speech tags and given unlabelled edges, made binary by first child and next sibling
    - sentences of at most 32 words
    - generated trees in the main setting; only the profile wmt, or a treebank given as data, speaks of real language
    - shuffled trees as a control; they lose the edges that define the answers, so needs_the_tree is easy to pass
    - test trees whose tags and edges do not occur in training
  out:
    - parsing, since the edges are given
    - word meanings, and translation
    - other models that follow the edges, such as graph networks
depends_on: [M0-KERNEL-C01]
run:
  probe: treeheap.probes.syntax
  params:
    corpus: generated
    train_size: 700
    generated_train_size: 175 # with more of these regular trees, the flat models leave no room for a lead
    test_size: 300
    max_words: 32
    hops: 2
    layers: 3
    parameters: 12000
    transformer_width: 24
    decay: 0.25 # Collins–Duffy's best of 0.1, 0.25 and 0.5, chosen like the rates
    steps: 500
    batch: 32
    # Each arm's best of 0.003, 0.01 and 0.03, on seed 100 and the English EWT trees.
    rates: {kernel: 0.03, shuffled: 0.03, gru: 0.01, transformer: 0.01}
  inputs: {data: null}
  env: {OMP_NUM_THREADS: "1"} # at this size, more threads only wait for each other
  seeds: [0, 1, 2, 3, 4]
  labels: [pilot]
gates:
  beats_flat: {check: "kernel.f1 - max(gru.f1, transformer.f1) >= 0.01", over: mean}
  needs_the_tree: {check: kernel.f1 - shuffled.f1 >= 0.05, over: mean}
validity:
  task_learnt: max(kernel.f1, gru.f1, transformer.f1) >= 0.80
  named_budget: min(kernel.updates, shuffled.updates, gru.updates, transformer.updates) >= 500
  # A gate is fair if the baselines leave it twice its margin below a perfect score.
  room_over_flat: max(gru.f1, transformer.f1) <= 0.98
  room_over_shuffled: shuffled.f1 <= 0.90
  sizes_match: >-
    max(kernel.parameters, gru.parameters, transformer.parameters)
    <= 1.08 * min(kernel.parameters, gru.parameters, transformer.parameters)
profiles:
  wmt: {params: {corpus: wmt}}
