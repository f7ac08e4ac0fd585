id: S3-STONE1-C06
title: A depth floor keeps a frozen tree in use
statement: >-
  With the encoder frozen, a decoder that weighs the levels itself, but leaves at least 0.02 of the mass at each, keeps
  a gradient in its branch kernel, depends on the details, and translates about as well as one that stops freely and
  one that is forced to the deepest visible level. Each is retrained briefly, for at least a quarter of a pass over the
  pairs.
falsified_if: >-
  Its branch kernel lacks a gradient in 1% of the updates or more, it ends more than 0.10 test NLL behind either of the
  others, or shuffling no level's details costs it 0.10.
depends_on: [S3-STONE1-C05]
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - an encoder that was trained with free stopping and then frozen, so the native arm has a head start
    - in a pilot, an encoder that is pretrained for 1,600 updates and decoders that are retrained for 400; on generated
      data 480 and 120, which are about one pass over the pairs and a quarter of one
  out:
    - freely learned depth; the level scores pass through tanh, so no level gets over about 7.4 times another's mass
    - that the floor is needed, which it is only where free stopping collapses onto the root
    - training the encoder under the floor
    - that the leaf arm has recovered from the switch of its read mode; if it has not, matches_leaf is easier to pass
run:
  stages:
    pretraining:          # claims that agree on these params share it
      probe: treeheap.probes.pretrain
      params: [data, corpus, train_size, valid_size, test_size, vocab, leaves, min_tokens, max_tokens, dim, hidden,
               codec, batch_size, rate, pretrain_steps, generated_scale, max_epochs, precision]
  probe: treeheap.probes.depth_floor
  inputs: {data: null}
  siblings: [en, zh]
  params:                 # as in S3-STONE1-C05, so that the claims share one pretrained model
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
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  branch_gradient: floor.branch_gradient_share > 0.99
  matches_native: floor.test_nll <= native.test_nll + 0.10
  matches_leaf: floor.test_nll <= leaf.test_nll + 0.10
  detail_shuffle_damage: max(floor.detail_shuffle_damage) >= 0.10
validity:
  encoder_frozen: >-
    floor.encoder_sha256 == pretrained.encoder_sha256 and native.encoder_sha256 == pretrained.encoder_sha256
    and leaf.encoder_sha256 == pretrained.encoder_sha256
  floor_holds: min(floor.route_mass) >= 0.019
  sizes_match: floor.parameters == native.parameters and floor.parameters == leaf.parameters
  same_budget: floor.updates == native.updates and floor.updates == leaf.updates
  named_budget: floor.epochs >= 0.25
  learnt: max(floor.test_nll, native.test_nll, leaf.test_nll) < unigram_nll
  reads_source: min(floor.source_shuffle_damage, native.source_shuffle_damage, leaf.source_shuffle_damage) >= 0.10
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
reported:
  source: SameTime project (Houming818), STONE-1 report and public ledger (commit 03e254f)
  status: supported, on one seed
  note: >-
    Their figures are on a million pairs and a vocabulary of 32,001, so NLL and BLEU do not compare with a pilot's.
  metrics:
    floor.test_nll: 3.4117
    floor.route_mass: [0.5446, 0.0911, 0.0911, 0.0911, 0.0911, 0.0911]
    floor.detail_shuffle_damage: 0.1311
    native.test_nll: 3.5156
    leaf.test_nll: 3.4636
