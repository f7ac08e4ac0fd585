id: M0-ALGEBRA-C01
title: The laws of the tree algebra hold
statement: >-
  On every binary tree of one to six nodes, the coproduct is coassociative, the counit and antipode laws hold, operadic
  composition is associative, the mirror is its own inverse, and a kernel's conjugate equals that kernel with its left
  and right weights exchanged; and plus does not commute.
falsified_if: One tree breaks one law, or plus gives the same tree in both orders for every pair.
scope:
  in:
    - all 196 shapes, each without labels and with seeded labels, in exact integer arithmetic
    - operadic composition of every three shapes of at most six nodes together, at every choice of slots
    - seeded random kernels of one and two hops, in float64
  out:
    - a proof for larger trees
    - the planar (Munthe-Kaas–Wright) algebra; here the product of forests commutes
    - any benefit for learning
run:
  probe: treeheap.probes.algebra
  params: {max_nodes: 6, labels: 3, max_hops: 2}
  seeds: [0, 1, 2]
gates:
  coassociativity: violations.coassociativity == 0
  counit: violations.counit == 0
  antipode: violations.antipode == 0
  operadic_associativity: violations.operadic_associativity == 0
  mirror_involution: violations.mirror_involution == 0
  conjugate_is_swap: conjugate_error < 1e-6
  plus_does_not_commute: noncommuting_share > 0
validity:
  every_shape: shapes == 196
  compositions_checked: operadic_cases > 0
  kernel_is_asymmetric: kernel_asymmetry > 0.001
