id: S3-STONE1-FLAT
title: The tree translates as well as flat models
statement: >-
  At the same size and after the same short training, of at least one pass over the pairs, the tree translates about as
  well as a GRU with attention, a Transformer and a bag of words that is blind to their order.
falsified_if: On average over the test sentences and the seeds, the tree's NLL is more than 0.10 above one of theirs.
scope:
  in:
    - English to Chinese; the tree has the learned codec and stops freely, as in the other claims' pretrained model
    - four models with the same embeddings and output layer, on the same batches, each at its best of the same rates
    - one split for all seeds, so that they are scored on the same sentences
    - the margin of 0.10 is the one that the authors use for "about as well"
  out:
    - training to convergence, warm-up, dropout or any other tuning than the rate
    - equal time, since the models' updates differ in cost
    - that the tree is better than any of them
run:
  probe: treeheap.probes.flat_baselines
  inputs: {data: null}
  siblings: [en, zh]
  params:
    corpus: generated
    split_seed: 0
    train_size: 30000
    valid_size: 1000
    test_size: 1000
    vocab: 2000
    dim: 48
    hidden: 96
    batch_size: 64
    pretrain_steps: 1600
    generated_scale: 0.3  # the generated corpus is easier, and gets this share of the steps
    max_epochs: 4         # on a small corpus the training is shortened to this
    precision: auto       # bfloat16 where the processor has it
  arms:                   # each one's best of 0.003, 0.006, 0.012 and 0.024, on seed 100 and its own split
    tree: {model: tree, rate: 0.012}
    gru: {model: gru, rate: 0.006}
    transformer: {model: transformer, rate: 0.012}
    bag: {model: bag, rate: 0.012}
  items: "{out}/items.csv"
  item_key: sentence
  seeds: [0, 1, 2, 3, 4]
  labels: [pilot]
gates:
  matches_gru: {check: tree.nll - gru.nll <= 0.10, over: items}
  matches_transformer: {check: tree.nll - transformer.nll <= 0.10, over: items}
  matches_bag: {check: tree.nll - bag.nll <= 0.10, over: items}
validity:
  sizes_match: >-
    max(tree.parameters, gru.parameters, transformer.parameters, bag.parameters)
    <= 1.02 * min(tree.parameters, gru.parameters, transformer.parameters, bag.parameters)
  named_budget: tree.epochs >= 1 and tree.updates == gru.updates == transformer.updates == bag.updates
  learnt: max(tree.test_nll, gru.test_nll, transformer.test_nll, bag.test_nll) < tree.unigram_nll
  # The authors' four checks that a decoder uses its source. They give no thresholds; these are far from 0.
  reads_source: >-
    min(tree.source_shuffle_damage, gru.source_shuffle_damage, transformer.source_shuffle_damage,
    bag.source_shuffle_damage) >= 0.10
  needs_a_source: >-
    min(tree.empty_source_damage, gru.empty_source_damage, transformer.empty_source_damage, bag.empty_source_damage)
    >= 0.10
  source_moves_first_token: >-
    min(tree.first_step_shift, gru.first_step_shift, transformer.first_step_shift, bag.first_step_shift) >= 0.10
  outputs_differ: >-
    min(tree.output_diversity, gru.output_diversity, transformer.output_diversity, bag.output_diversity) >= 0.50
profiles:
  wmt:
    params: {corpus: wmt}
reported:
  source: SameTime project (Houming818), public ledger (commit 03e254f)
  status: behind both of their flat models, on one seed
  note: >-
    That was an earlier TreeHeap than STONE-1. Their other flat model, not necessarily like our GRU, reached 3.9365. Their
    figures are on a million pairs, so NLL does not compare with a pilot's.
  metrics:
    tree.test_nll: 4.0198
    transformer.test_nll: 3.9201
