id: S1-WMT-ECHO-C01
title: A TreeHeap kernel echoes short BPE sequences
statement: >-
  Using tree addresses and shared compose and read kernels, rather than only a flat map, the published TreeHeap echo
  model reads held-out windows of 3 to 8 English BPE tokens back with a token accuracy of at least 0.97 and an exact
  match of at least 0.75, and its exact match is no more than 0.05 under a flat MLP's.
falsified_if: On the third split, either accuracy is under its threshold, or seq_mlp's exact match is over 0.05 higher.
scope:
  in:
    - the three models as published, with 2,400 training windows, each from a different sentence
    - a read-out from the leaves, which hold the tokens' own embeddings
    - >-
      `test` is the third random split, which the report calls OOD; `ood` here is a real shift, to random strings of the
      tokens seen in training, and no gate reads it
  out:
    - >-
      that the compose kernel does anything; no published gate tests that clause, and the audit of the axis `compose`
      does
    - reading through the tree, which S1-WMT-ECHO-C02 to C05 test
    - translation, semantics and long text
    - beating a Transformer
run:
  probe: treeheap.probes.echo
  params:
    corpus: generated
    vocab: 2048
    train_size: 2400
    valid_size: 300
    test_size: 300
    shortest: 3
    longest: 8
    dim: 96
    hidden: 512
    compose: true
    epochs: 24
    batch: 128
    rate: 0.003
  inputs: {data: null}
  siblings: [en, zh]
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  token_accuracy: treeheap_kernel_echo.test.token >= 0.97
  exact_match: treeheap_kernel_echo.test.exact >= 0.75
  matches_seq_mlp: treeheap_kernel_echo.test.exact >= seq_mlp.test.exact - 0.05
validity:
  learnt: treeheap_kernel_echo.train_token >= 0.9
profiles:
  wmt: {params: {corpus: wmt}}
ablations:
  compose:
    with: {compose: true}
    without: {compose: false}
reported:
  source: SameTime project (Houming818), echo report, on WMT17
  status: supported pilot
  note: Their "test" split is our `valid`, and their "OOD" split our `test`.
  metrics:
    treeheap_kernel_echo.parameters: 423104
    treeheap_kernel_echo.valid.token: 0.9818
    treeheap_kernel_echo.valid.exact: 0.8900
    treeheap_kernel_echo.test.token: 0.9818
    treeheap_kernel_echo.test.exact: 0.9000
    seq_mlp.parameters: 16794112
    seq_mlp.valid.token: 0.5801
    seq_mlp.valid.exact: 0.0567
    seq_mlp.test.token: 0.5986
    seq_mlp.test.exact: 0.0533
    bow_linear.parameters: 33570816
    bow_linear.valid.token: 0.1679
    bow_linear.valid.exact: 0.0033
    bow_linear.test.token: 0.1659
    bow_linear.test.exact: 0.0033
