id: M0-KERNEL-C02
title: A shared kernel needs fewer samples and carries over
statement: >-
  On pattern search, a kernel shared by all addresses needs fewer samples than an MLP and a Transformer of matched size,
  and carries over better than both to unseen addresses, mirrored trees and two-hop patterns. Each gets 1,500 updates
  on at most 512 searches.
falsified_if: >-
  The MLP or the Transformer comes within 0.10 of the kernel's mean accuracy over the training sizes, or within 0.05 of
  it on one of the three shifts; or the kernel finds under 90% on one of them.
scope:
  in:
    - exact search in generated heaps of 15 nodes, where a pattern is just what a one-hop kernel sees
    - small models with the same number of updates
    - mirrored trees without the conjugate, which would carry any model over exactly
    - two-hop patterns found by adding three one-hop searches, for every arm alike
  out:
    - >-
      a lead on the three shifts when samples are plenty; from about 1,000 searches on, the Transformer carries over
      too well to leave room for one
    - kernels that see two hops; each of the three added searches is of the trained kind
    - larger or longer-trained Transformers, and attention that is masked to the tree
    - tasks whose structure does not fit the kernel's window
    - language
depends_on: [M0-KERNEL-C01]
run:
  probe: treeheap.probes.kernel_transfer
  params:
    depth: 3
    bits: 3
    train_sizes: [8, 64, 512] # with more, the Transformer leaves no room for a lead
    test_size: 500
    parameters: 6000
    transformer_width: 32
    steps: 1500
    batch: 32
    # Each arm's best of 0.001, 0.003 and 0.01, on seed 100 and up to 8,192 searches.
    rates: {kernel: 0.003, mlp: 0.003, transformer: 0.003}
  env: {OMP_NUM_THREADS: "1"} # at this size, more threads only wait for each other
  seeds: [0, 1, 2]
  labels: [pilot]
gates:
  fewer_samples: kernel.sample_efficiency - max(mlp.sample_efficiency, transformer.sample_efficiency) >= 0.10
  carries_over: min(kernel.unseen_address_accuracy, kernel.mirrored_accuracy, kernel.two_hop_accuracy) >= 0.90
  unseen_addresses: >-
    kernel.unseen_address_accuracy - max(mlp.unseen_address_accuracy, transformer.unseen_address_accuracy) >= 0.05
  mirrored_trees: kernel.mirrored_accuracy - max(mlp.mirrored_accuracy, transformer.mirrored_accuracy) >= 0.05
  two_hop_patterns: kernel.two_hop_accuracy - max(mlp.two_hop_accuracy, transformer.two_hop_accuracy) >= 0.05
validity:
  task_learnt: max(kernel.accuracy, mlp.accuracy, transformer.accuracy) >= 0.90
  # Matching the pattern's top node alone scores about 0.7. A baseline that cannot fit its examples is no opponent.
  baselines_learnt: min(mlp.train_accuracy, transformer.train_accuracy) >= 0.80
  named_budget: min(kernel.updates, mlp.updates, transformer.updates) >= 1500
  # A gate is fair if the baselines leave it twice its margin below a perfect score.
  room_for_fewer_samples: max(mlp.sample_efficiency, transformer.sample_efficiency) <= 0.80
  room_on_unseen_addresses: max(mlp.unseen_address_accuracy, transformer.unseen_address_accuracy) <= 0.90
  room_on_mirrored_trees: max(mlp.mirrored_accuracy, transformer.mirrored_accuracy) <= 0.90
  room_on_two_hop_patterns: max(mlp.two_hop_accuracy, transformer.two_hop_accuracy) <= 0.90
  sizes_match: >-
    max(kernel.parameters, mlp.parameters, transformer.parameters)
    <= 1.08 * min(kernel.parameters, mlp.parameters, transformer.parameters)
