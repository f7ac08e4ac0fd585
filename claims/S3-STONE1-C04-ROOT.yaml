id: S3-STONE1-C04-ROOT
title: The root is no bag of words
statement: >-
  A decoder that reads only the root depends on the order in which the subheaps were folded, and on the codec's learned
  residuals, once it has been retrained on the root for at least a quarter of a pass over the pairs.
falsified_if: >-
  Read from the root alone, mirroring before a fold costs under 0.10 test NLL at every level, or switching the residuals
  off costs under 0.10.
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - the root of a frozen encoder, read by a decoder that went on training on the root alone
    - in a pilot, an encoder that is pretrained for 1,600 updates and decoders that are retrained for 400; on generated
      data 480 and 120, which are about one pass over the pairs and a quarter of one
  out:
    - that the order was learnt; the fixed weights of 0.4 and 0.6 already tell left from right
    - that the order helps; no gate compares the tree's NLL with that of the order-blind control
    - a linguistic reading of the folds
run:
  stages:
    pretraining:          # claims that agree on these params share it
      probe: treeheap.probes.pretrain
      params: [data, corpus, train_size, valid_size, test_size, vocab, leaves, min_tokens, max_tokens, dim, hidden,
               codec, batch_size, rate, pretrain_steps, generated_scale, max_epochs, precision]
  probe: treeheap.probes.root_order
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
  mirror_damage: max(tree.mirror_damage) >= 0.10
  force_algebraic_damage: tree.force_algebraic_damage >= 0.10
validity:
  control_is_order_blind: max(bag.mirror_damage) < 0.001 and min(bag.mirror_damage) > -0.001
  encoder_frozen: tree.encoder_unchanged == true and bag.encoder_unchanged == true
  sizes_match: abs(bag.parameters / tree.parameters - 1) <= 0.05
  named_budget: min(tree.epochs, bag.epochs) >= 0.25
  learnt: max(tree.test_nll, bag.test_nll) < unigram_nll
  reads_source: min(tree.source_shuffle_damage, bag.source_shuffle_damage) >= 0.10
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
    Their decoder had come to read only the root by itself; ours is trained further to do so. Their figures are on a
    million pairs and a vocabulary of 32,001, so NLL and BLEU do not compare with a pilot's.
  metrics:
    tree.parameters: 50267778
    tree.mirror_damage: [0.1678, 0.1106, 0.1336, 0.3908, 0.6747, 0.4783]
    tree.force_algebraic_damage: 1.3456
