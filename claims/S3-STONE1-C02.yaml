id: S3-STONE1-C02
title: A learned codec beats fixed ones
statement: >-
  With the left child as every fold's anchor, a codec with learned residuals translates better than the algebraic one
  and than one with frozen random residuals, and the decoder depends on the residuals, on the addresses and on the
  levels under the root. All get the same short training, of at least one pass over the pairs.
falsified_if: >-
  The learned codec gains less than 0.05 test NLL on the algebraic one or less than 0.10 on the frozen random one,
  switching its residuals off or swapping addresses costs under 0.10, or reading only the root costs under 0.50.
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - three codecs at one rate and budget; the fixed ones train up to 5% fewer parameters, which is what is compared
  out:
    - longer training, under which the same model depends more on its levels and addresses; see S3-STONE1-C04
    - a gain over a model that is no tree, or over the same extra parameters spent elsewhere
    - whether a model could do without what an intervention removes, since none is trained again afterwards
    - closure as evidence, since FOLD can be undone whatever the residuals are
    - a comparison of BLEU with the reported figure, which was on BPE ids with the length capped by the reference
run:
  stages:
    pretraining:          # claims that agree on these params share it
      probe: treeheap.probes.pretrain
      params: [data, corpus, train_size, valid_size, test_size, vocab, leaves, min_tokens, max_tokens, dim, hidden,
               codec, batch_size, rate, pretrain_steps, generated_scale, max_epochs, precision]
  probe: treeheap.probes.learned_codec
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
  beats_algebraic: algebraic.test_nll - learned.test_nll >= 0.05
  beats_frozen_random: frozen_random.test_nll - learned.test_nll >= 0.10
  force_algebraic_damage: learned.force_algebraic_damage >= 0.10
  address_swap_damage: max(learned.address_swap_damage) >= 0.10
  root_only_damage: learned.root_only_damage >= 0.50
validity:
  closure: max(learned.closure_mse, algebraic.closure_mse, frozen_random.closure_mse) < 1e-5
  sizes_match: learned.parameters == frozen_random.parameters and algebraic.parameters >= 0.95 * learned.parameters
  named_budget: min(learned.epochs, algebraic.epochs, frozen_random.epochs) >= 1
  learnt: max(learned.test_nll, algebraic.test_nll, frozen_random.test_nll) < unigram_nll
  reads_source: >-
    min(learned.source_shuffle_damage, algebraic.source_shuffle_damage, frozen_random.source_shuffle_damage) >= 0.10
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
  status: not supported, though the mechanism is causal
  note: >-
    Their first report called it partly supported. Their NLL spreads by 0.0914 over seeds, more than either gain. Their
    figures are on a million pairs and a vocabulary of 32,001, so NLL and BLEU do not compare with a pilot's.
  metrics:
    learned.test_nll: 4.0538
    learned.bleu: 11.2865
    algebraic.test_nll: 4.1138
    algebraic.bleu: 10.7937
    frozen_random.test_nll: 4.0910
    frozen_random.bleu: 10.6865
