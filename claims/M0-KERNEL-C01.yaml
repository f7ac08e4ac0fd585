id: M0-KERNEL-C01
title: Matching needs an interaction term
statement: >-
  To find the subheap that matches a query, a kernel needs a term in which the two meet: linear_raw fails, as does a
  nonlinear kernel without such a term, where mlp_raw, linear_with_diff and treeheap_kernel succeed.
falsified_if: A kernel without an interaction term finds over 25% of the patterns, or one with it finds under 90%.
scope:
  in:
    - exact search for a three-node pattern among the 15 inner nodes of generated heaps
    - a softmax over addresses, in which any term of the query alone cancels; that failure is a theorem, and the
      success of the other three is the experiment
  out:
    - approximate matching, and learnt symbols
    - any advantage over flat models
    - language
depends_on: [M0-ALGEBRA-C01]
run:
  probe: treeheap.probes.kernel_interaction
  params:
    depth: 4
    bits: 3
    train_size: 4096
    test_size: 1000
    parameters: 1500
    steps: 600
    batch: 32
    rates: {linear_raw: 0.01, linear_with_diff: 0.01, additive_mlp: 0.01, mlp_raw: 0.01, treeheap_kernel: 0.01}
  env: {OMP_NUM_THREADS: "1"} # at this size, more threads only wait for each other
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  linear_raw_fails: linear_raw.accuracy <= 0.25
  additive_mlp_fails: additive_mlp.accuracy <= 0.25
  mlp_raw_succeeds: mlp_raw.accuracy >= 0.90
  linear_with_diff_succeeds: linear_with_diff.accuracy >= 0.90
  treeheap_kernel_succeeds: treeheap_kernel.accuracy >= 0.90
validity:
  task_learnt: max(mlp_raw.accuracy, linear_with_diff.accuracy, treeheap_kernel.accuracy) >= 0.90
  sizes_match: >-
    max(additive_mlp.parameters, mlp_raw.parameters, treeheap_kernel.parameters)
    <= 1.08 * min(additive_mlp.parameters, mlp_raw.parameters, treeheap_kernel.parameters)
