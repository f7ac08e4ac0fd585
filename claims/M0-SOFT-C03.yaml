id: M0-SOFT-C03
title: The gradient reaches soft plus
statement: In kernel-guided soft plus, the gradient of the write's error reaches both the kernel K and Plus, and the loss falls.
falsified_if: The write's error gives K or Plus no gradient, or training does not lower the loss.
scope:
  in:
    - a toy of eight keys and four addresses, with a linear kernel and a linear Plus
    - the gradient of the squared error alone, at the first step; the route's cross-entropy reaches K trivially
  out:
    - routing learnt from clean features
    - language
run:
  probe: treeheap.probes.soft_plus
  params:
    features: full
    steps: 1800
    kernel_rate: 1.0
    plus_rate: 0.4
    first_temperature: 2.0
    cooling: 0.997
    last_temperature: 0.25
    collapse_temperature: 0.05
  env: {OMP_NUM_THREADS: "1"} # at this size, more threads only wait for each other
  seeds: [42, 7, 123, 999]
  labels: [pilot]
gates:
  reaches_kernel: kernel_gradient > 1e-6
  reaches_plus: plus_gradient > 1e-6
  loss_falls: final_loss < initial_loss
reported:
  source: SameTime project (Houming818), soft-plus report; one seed
  metrics: {kernel_gradient: 0.0902, plus_gradient: 0.1439, initial_loss: 0.677455, final_loss: 0.000774}
