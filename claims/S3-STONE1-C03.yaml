id: S3-STONE1-C03
title: A larger model beats longer training
statement: >-
  After one pass over the training pairs, a model with about 1.8 times the parameters translates better than the smaller
  one does after two.
falsified_if: The larger model's test NLL is not at least 0.08 under the smaller one's.
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - two widths at one rate, where the larger gets the first half of the smaller one's batches
  out:
    - in a pilot, long training; it makes the passes of the profile `paper`, with about a thirtieth of the updates
    - the two sizes trained to convergence, or with a rate tuned for each
    - a scaling law, which two sizes cannot give
    - a comparison of BLEU with the reported figure, which was on BPE ids with the length capped by the reference
run:
  stages:
    pretraining:          # claims that agree on these params share it
      probe: treeheap.probes.pretrain
      params: [data, corpus, train_size, valid_size, test_size, vocab, leaves, min_tokens, max_tokens, dim, hidden,
               codec, batch_size, rate, pretrain_steps, generated_scale, max_epochs, precision]
  probe: treeheap.probes.model_size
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
    pretrain_steps: 1000
    generated_scale: 1
    max_epochs: 2         # this, and not pretrain_steps, ends the training
    precision: auto       # bfloat16 where the processor has it
    large_dim: 80
    large_hidden: 160
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  larger_wins: small.test_nll - large.test_nll >= 0.08
validity:
  size_ratio: 1.7 <= large.parameters / small.parameters and large.parameters / small.parameters <= 1.9
  half_the_updates: abs(small.updates - 2 * large.updates) <= 1
  named_budget: small.epochs >= 2 and large.epochs >= 1
  learnt: max(small.test_nll, large.test_nll) < unigram_nll
  reads_source: min(small.source_shuffle_damage, large.source_shuffle_damage) >= 0.10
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
      dim: 192
      hidden: 256
      large_dim: 320
      large_hidden: 512
      rate: 0.002
      pretrain_steps: 31250
      max_epochs: 1000
    labels: []
    jobs: 1
reported:
  source: SameTime project (Houming818), STONE-1 report and public ledger (commit 03e254f)
  status: rejected
  note: >-
    Their figures are on a million pairs and a vocabulary of 32,001, so NLL and BLEU do not compare with a pilot's.
  metrics:
    small.parameters: 27620482
    small.test_nll: 3.7495
    small.bleu: 12.7444
    large.parameters: 50267778
    large.test_nll: 4.1469
    large.bleu: 10.1225
