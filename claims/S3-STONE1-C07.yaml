id: S3-STONE1-C07
title: Joint training with a floor beats the root
statement: >-
  When encoder and decoder are trained together under the depth floor, the branch kernel keeps its gradient, and on
  average the model depends on the details, translates about as well as one that stops freely and one that is forced
  down, and beats one that reads only the root. All get the same short training, of at least one pass over the pairs.
falsified_if: >-
  The branch kernel lacks a gradient in 1% of the updates or more; or, on average over the seeds, the model's test NLL
  is not under the root reader's or is more than 0.10 over either other arm's, or shuffling no level's details costs
  0.10.
depends_on: [S3-STONE1-C06]
scope:
  in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - four read modes, each trained from the same start on the same batches, for the same number of updates
  out:
    - freely learned depth; the level scores pass through tanh, so no level gets over about 7.4 times another's mass
    - equal time, since an update of the root reader is cheaper
    - a gain over attention or any other model that is no tree
    - the arms trained to convergence, or with a rate tuned for each
run:
  probe: treeheap.probes.joint_floor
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
    generated_scale: 0.3  # the generated corpus is easier, and gets this share of the steps
    max_epochs: 4         # of pretraining; on a small corpus all training shrinks in proportion
    precision: auto       # bfloat16 where the processor has it
  seeds: [0, 1, 2, 3, 4]
  labels: [pilot]
gates:
  branch_gradient: floor.branch_gradient_share > 0.99
  matches_native: {check: floor.test_nll <= native.test_nll + 0.10, over: mean}
  matches_leaf: {check: floor.test_nll <= leaf.test_nll + 0.10, over: mean}
  detail_shuffle_damage: {check: max(floor.detail_shuffle_damage) >= 0.10, over: mean}
  beats_root: {check: floor.test_nll < root.test_nll, over: mean}
validity:
  encoder_trained: floor.encoder_gradient_share > 0.99
  floor_holds: min(floor.route_mass) >= 0.019
  sizes_match: >-
    floor.parameters == native.parameters and floor.parameters == leaf.parameters
    and floor.parameters == root.parameters
  same_budget: floor.updates == native.updates and floor.updates == leaf.updates and floor.updates == root.updates
  named_budget: floor.epochs >= 1
  learnt: max(floor.test_nll, native.test_nll, leaf.test_nll, root.test_nll) < unigram_nll
  reads_source: >-
    min(floor.source_shuffle_damage, native.source_shuffle_damage, leaf.source_shuffle_damage,
    root.source_shuffle_damage) >= 0.10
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
      generated_scale: 1
      max_epochs: 1000
    labels: []
    jobs: 1
reported:
  source: SameTime project (Houming818), STONE-1 report and public ledger (commit 03e254f)
  status: proposed, and not run
  note: >-
    This is the last step that their report proposes. The C07 of their ledger is another experiment, with pulses of
    forced depth, and is deferred; nothing here bears on it.
