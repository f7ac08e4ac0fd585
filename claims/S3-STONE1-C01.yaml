id: S3-STONE1-C01
title: Learning each fold's direction helps
statement: >-
  A trained gate that picks which child anchors each fold translates better than always anchoring on the left and than a
  frozen random gate, and the model depends on the left and right addresses. All get the same short training, of at
  least one pass over the pairs.
falsified_if: >-
  The trained gate gains less than 0.05 test NLL on always-left or less than 0.10 on the random gate, or swapping the
  addresses costs it under 0.10 at every level.
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - a linear gate on the two children, trained straight-through, at the rate and budget of the other arms
  out:
    - other gates or estimators, and a rate tuned for each arm
    - whether the chosen directions agree between seeds, or mean anything linguistically
run:
  stages:
    pretraining:          # claims that agree on these params share it
      probe: treeheap.probes.pretrain
      params: [data, corpus, train_size, valid_size, test_size, vocab, leaves, min_tokens, max_tokens, dim, hidden,
               codec, batch_size, rate, pretrain_steps, generated_scale, max_epochs, precision]
  probe: treeheap.probes.anchor_gate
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
    generated_scale: 0.3  # the generated corpus is easier, and gets this share of the steps
    max_epochs: 4         # of pretraining; on a small corpus all training shrinks in proportion
    precision: auto       # bfloat16 where the processor has it
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  beats_always_left: always_left.test_nll - learned_gate.test_nll >= 0.05
  beats_random_gate: random_gate.test_nll - learned_gate.test_nll >= 0.10
  address_swap_damage: max(learned_gate.address_swap_damage) >= 0.10
validity:
  gate_trained: learned_gate.gate_gradient_share > 0
  sizes_match: >-
    learned_gate.parameters == random_gate.parameters
    and abs(learned_gate.parameters / always_left.parameters - 1) <= 0.01
  named_budget: min(learned_gate.epochs, always_left.epochs, random_gate.epochs) >= 1
  learnt: max(learned_gate.test_nll, always_left.test_nll, random_gate.test_nll) < unigram_nll
  reads_source: >-
    min(learned_gate.source_shuffle_damage, always_left.source_shuffle_damage, random_gate.source_shuffle_damage) >= 0.10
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
      dim: 192            # the report gives no size for this stage; this is the smaller of its two models
      hidden: 256
      rate: 0.002
      pretrain_steps: 15625
      generated_scale: 1
      max_epochs: 1000
    labels: []
    jobs: 1
reported:
  source: SameTime project (Houming818), STONE-1 report and public ledger (commit 03e254f)
  status: not supported
  note: >-
    Their figures are on a million pairs and a vocabulary of 32,001, so NLL and BLEU do not compare with a pilot's.
  metrics:
    learned_gate.test_nll: 4.2269
    always_left.test_nll: 4.0719
    random_gate.test_nll: 4.1210
    learned_gate.address_swap_damage: 1.4948
