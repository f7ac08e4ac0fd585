id: S3-STONE1-C05
aliases: [S3-STONE1-FROZEN-PRESSURE-C05]
title: A decoder forced down a frozen tree learns to read it
statement: >-
  With the encoder frozen, a decoder that has to descend to the deepest visible level learns to do so, depends on the
  details that it finds on the way, and translates about as well as one that reads only the root.
falsified_if: >-
  The descending decoder's validation NLL falls by less than 0.30, its branch kernel lacks a gradient in 1% of the
  updates or more, shuffling no level's details costs it 0.10 NLL, or it ends more than 0.10 NLL behind the root reader.
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - a read depth that is forced, on an encoder that was trained and then frozen
    - in a pilot, an encoder that is pretrained for 1,600 updates and decoders that are retrained for 400; on generated
      data 480 and 120, which are about one pass over the pairs and a quarter of one
  out:
    - learned stopping, as the decoder never chooses how deep it reads
    - that the gain is an improvement, since it is counted from the moment that the read mode is switched; `pretrained`
      is the model before that, and `control` gets the same updates without the switch
    - a root reader at its best; the encoder was shaped for free stopping, and a pilot retrains each arm for under one
      pass over the pairs
    - product quality of the translations
    - a linguistic reading of the levels
    - a comparison of BLEU with the reported figure, which was on BPE ids with the length capped by the reference; ours
      is sacreBLEU on text that the decoder ends by itself
run:
  stages:
    pretraining:          # claims that agree on these params share it
      probe: treeheap.probes.pretrain
      params: [data, corpus, train_size, valid_size, test_size, vocab, leaves, min_tokens, max_tokens, dim, hidden,
               codec, batch_size, rate, pretrain_steps, generated_scale, max_epochs, precision]
  probe: treeheap.probes.frozen_pressure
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
    pretrain_steps: 1600
    arm_steps: 400
    generated_scale: 0.3  # the generated corpus is easier, and gets this share of the steps
    max_epochs: 4         # of pretraining; on a small corpus all training shrinks in proportion
    precision: auto       # bfloat16 where the processor has it
    pretrain: true        # with false, the arms start from a new model and keep their number of updates
    freeze_encoder: true
    leaf_mode: leaf       # how the leaf arm reads; with root, the gates on depth have to fail
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  recursive_gain: leaf.initial_valid_nll - leaf.valid_nll >= 0.30
  branch_gradient: leaf.branch_gradient_share > 0.99
  detail_shuffle_damage: max(leaf.detail_shuffle_damage) >= 0.10
  matches_root: leaf.test_nll <= root.test_nll + 0.10
validity:
  encoder_frozen: root.encoder_sha256 == pretrained.encoder_sha256 and leaf.encoder_sha256 == pretrained.encoder_sha256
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
      arm_steps: 15625
      generated_scale: 1
      max_epochs: 1000
    labels: []
    jobs: 1
ablations:
  encoder:
    algebraic: {codec: algebraic}
    frozen_random: {codec: frozen_random}
    untrained: {pretrain: false}
reported:
  source: SameTime project (Houming818), STONE-1 report and public ledger (commit 03e254f)
  status: supported, on one seed
  note: >-
    Their run took 66.5 minutes on an RTX 3090. Their figures are on a million pairs and a vocabulary of 32,001, so NLL
    and BLEU do not compare with a pilot's.
  metrics:
    parameters: 50267778
    pretrained.updates: 62500
    root.initial_valid_nll: 3.6613
    root.valid_nll: 3.5875
    root.test_nll: 3.5149
    root.perplexity: 33.61
    root.bleu: 13.60
    root.exact_match: 0.006
    root.severe_repetition: 0.026
    leaf.updates: 15625
    leaf.initial_valid_nll: 4.6301
    leaf.valid_nll: 3.5496
    leaf.test_nll: 3.4636
    leaf.perplexity: 31.93
    leaf.bleu: 13.96
    leaf.exact_match: 0.0065
    leaf.severe_repetition: 0.0195
    leaf.branch_gradient_share: 1.0
    leaf.detail_shuffle_damage: [0, 0.0942, 0.1633, 0.5632, 0.6909, 0.0826]
