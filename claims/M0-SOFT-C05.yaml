id: M0-SOFT-C05
aliases: [P-SOFT02]
title: The kernel-guided write beats the naive and the encoder's write
statement: >-
  On random search trees and clean features, soft plus guided by one shared kernel beats two writes of matched size: the
  naive memory write, with either router, and soft plus guided by an encoder of the whole heap. Each gets 800 updates.
falsified_if: >-
  The kernel places under 90% of the keys; or a write with an encoder comes within 0.02 of its accuracy, 0.05 of its
  mean accuracy over the training sizes, or 0.10 of its accuracy on deeper addresses; or the naive write with the
  kernel's own router comes within 0.01 of that mean.
scope:
  in:
    - one insertion into a generated search tree; training addresses to depth 3, unseen ones at depths 4 and 5
    - clean features only, which are the key, the keys of a node and its children, is-leaf and depth
    - routers that are taught the right address, and an exact Plus; only the router learns
    - small models with the same number of updates
  out:
    - larger or longer-trained encoders
    - >-
      that an encoder could have reached the deeper addresses; its weights for the deeper nodes never learn, so
      deeper_addresses tests only that the kernel does
    - any difference between the two writes but that soft plus keeps to the free slots
    - fewer than 16 training examples
    - a route learnt from the write's error alone
    - sequences of soft writes, deletion and rebalancing
    - language
depends_on: [M0-SOFT-C03]
run:
  probe: treeheap.probes.soft_write
  params:
    keys: 64
    train_depth: 3
    unseen_depth: 5
    train_sizes: [16, 128, 1024]
    test_size: 1000
    parameters: 8000
    steps: 800
    batch: 32
    # Each arm's best of 0.003, 0.01 and 0.03, on seed 100.
    rates: {naive_encoder: 0.01, naive_kernel: 0.03, encoder: 0.003, stepwise: 0.03, kernel: 0.03}
  env: {OMP_NUM_THREADS: "1"} # at this size, more threads only wait for each other
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  learns_to_route: kernel.collapse_accuracy >= 0.90
  more_accurate: >-
    kernel.collapse_accuracy
    - max(naive_encoder.collapse_accuracy, encoder.collapse_accuracy, stepwise.collapse_accuracy) >= 0.02
  fewer_samples: >-
    kernel.sample_efficiency
    - max(naive_encoder.sample_efficiency, encoder.sample_efficiency, stepwise.sample_efficiency) >= 0.05
  deeper_addresses: >-
    kernel.unseen_address_accuracy
    - max(naive_encoder.unseen_address_accuracy, encoder.unseen_address_accuracy, stepwise.unseen_address_accuracy)
    >= 0.10
  # The same router on both sides: this gate alone is about the write.
  write_matters: kernel.sample_efficiency - naive_kernel.sample_efficiency >= 0.01
validity:
  task_learnt: >-
    max(naive_encoder.collapse_accuracy, naive_kernel.collapse_accuracy, encoder.collapse_accuracy,
    stepwise.collapse_accuracy, kernel.collapse_accuracy) >= 0.90
  named_budget: >-
    min(naive_encoder.updates, naive_kernel.updates, encoder.updates, stepwise.updates, kernel.updates) >= 800
  # A gate is fair if the baselines leave it twice its margin below a perfect score.
  room_for_accuracy: >-
    max(naive_encoder.collapse_accuracy, encoder.collapse_accuracy, stepwise.collapse_accuracy) <= 0.96
  room_for_fewer_samples: >-
    max(naive_encoder.sample_efficiency, encoder.sample_efficiency, stepwise.sample_efficiency) <= 0.90
  room_on_deeper_addresses: >-
    max(naive_encoder.unseen_address_accuracy, encoder.unseen_address_accuracy, stepwise.unseen_address_accuracy)
    <= 0.80
  room_for_the_write: naive_kernel.sample_efficiency <= 0.98
  sizes_match: >-
    max(naive_encoder.parameters, naive_kernel.parameters, encoder.parameters, stepwise.parameters, kernel.parameters)
    <= 1.08 *
    min(naive_encoder.parameters, naive_kernel.parameters, encoder.parameters, stepwise.parameters, kernel.parameters)
