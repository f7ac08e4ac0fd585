id: S3-STONE1-C04
title: Training alone opens recursive reading
statement: >-
  After four passes over the training pairs with nothing to force it down, the decoder reads below the root, and depends
  on those levels, on their addresses and on the order of the folds.
falsified_if: >-
  At the last checkpoint under 0.10 of the route mass stops below the root, or reading only the root, swapping addresses
  or mirroring before a fold costs under 0.10 test NLL.
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - free stopping, judged at the end of one training run and recorded at four points of it
  out:
    - in a pilot, long training; it makes the same passes as the report, with about a thirtieth of the updates
    - that the length of training is the cause; an untrained reader already sends about half of its mass below the root
    - training beyond the last checkpoint, where the mass could still collapse onto the root
    - a gain over a model that was trained to read only the root
run:
  stages:
    pretraining:          # claims that agree on these params share it
      probe: treeheap.probes.pretrain
      params: [data, corpus, train_size, valid_size, test_size, vocab, leaves, min_tokens, max_tokens, dim, hidden,
               codec, batch_size, rate, pretrain_steps, generated_scale, max_epochs, precision]
  probe: treeheap.probes.longer_training
  inputs: {data: null}
  siblings: [en, zh]
  params:
    corpus: generated
    train_size: 30000
    valid_size: 1000
    test_size: 1000
    vocab: 2000
    leaves: null          # the smallest power of two that holds nine sources in ten
    min_tokens: null
    max_tokens: null
    dim: 48
    hidden: 96
    codec: learned
    batch_size: 64
    rate: 0.006
    pretrain_steps: 2000
    generated_scale: 1
    max_epochs: 4         # this, and not pretrain_steps, ends the training
    precision: auto       # bfloat16 where the processor has it
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  non_root_mass: native.non_root_mass >= 0.10
  root_only_damage: native.root_only_damage >= 0.10
  address_swap_damage: max(native.address_swap_damage) >= 0.10
  mirror_damage: max(native.mirror_damage) >= 0.10
validity:
  named_budget: native.epochs >= 4
  learnt: native.test_nll < unigram_nll
  reads_source: native.source_shuffle_damage >= 0.10
profiles:
  wmt:
    params: {corpus: wmt}
  paper:
    params:
      train_size: 1000000
      valid_size: 2000
      test_size: 2000
      vocab: 32001
      leaves: 64
      min_tokens: 8
      max_tokens: 32
      dim: 320
      hidden: 512
      rate: 0.002
      pretrain_steps: 62500
      max_epochs: 1000
    labels: []
    jobs: 1
reported:
  source: SameTime project (Houming818), STONE-1 report and public ledger (commit 03e254f)
  status: rejected, on one seed
  note: >-
    Their figures are on a million pairs and a vocabulary of 32,001, so NLL and BLEU do not compare with a pilot's.
  metrics:
    native.parameters: 50267778
    native.valid_nll: 3.6613
    native.non_root_mass: 0
    native.mirror_damage: [0.1678, 0.1106, 0.1336, 0.3908, 0.6747, 0.4783]
    checkpoints.updates: [15625, 31250, 46875, 62500]
    checkpoints.valid_nll: [4.1879, 3.8867, 3.7331, 3.6613]
    checkpoints.non_root_mass: [0, 0, 0, 0]
