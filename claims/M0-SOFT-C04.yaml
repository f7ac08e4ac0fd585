id: M0-SOFT-C04
title: Soft plus collapses to the right address
statement: After training on the toy, at temperature 0.05 every key collapses to its right address.
falsified_if: The likeliest address of any of the eight keys is wrong.
scope:
  in:
    - a toy of eight keys and four addresses, scored on the keys that it was trained on
    - a linear kernel over hand-made features, among them the products of a key's offset with the candidate's side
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
  collapses: collapse_accuracy == 1
ablations:
  features:
    full: {features: full}
    no_alignment: {features: no_alignment}
    raw: {features: raw}
    random_projection: {features: random_projection}
reported:
  source: >-
    SameTime project (Houming818), soft-plus report; its audit gave 0.625 for no_alignment, and 0.250 for raw and for
    random_projection
  metrics: {collapse_accuracy: 1.0}
