format: 2
id: 20270104T161035844-78692033
kind: run
ara: 0.2.0
verdict:
  status: supported
  qualifiers:
  - synthetic data
  - pilot
  gates:
  - name: reads_subheaps
    check: min(tree.accuracy.left, tree.accuracy.right, tree.accuracy.path) >= 0.97
    outcome: pass
    measures: min(tree.accuracy.left, tree.accuracy.right, tree.accuracy.path)
    effect: 0.99975
    thresholds:
    - comparison: '>='
      value: 0.97
    interval: [0.9994394827860349, 1.0000605172139652]
    level: 0.95
    method: t
    seeds:
    - seed: 0
      holds: true
      value: 0.999625
      bound: 0.97
      effect: 0.999625
      margin: 0.029625
    - seed: 1
      holds: true
      value: 0.99975
      bound: 0.97
      effect: 0.99975
      margin: 0.02975
    - seed: 2
      holds: true
      value: 0.999875
      bound: 0.97
      effect: 0.999875
      margin: 0.029875
  - name: reads_windows
    check: tree.accuracy.window >= 0.97
    outcome: pass
    measures: tree.accuracy.window
    effect: 0.9927258121879721
    thresholds:
    - comparison: '>='
      value: 0.97
    interval: [0.9914138979455469, 0.9940377264303972]
    level: 0.95
    method: t
    seeds:
    - seed: 0
      holds: true
      value: 0.9921383647798742
      bound: 0.97
      effect: 0.9921383647798742
      margin: 0.0221383647798742
    - seed: 1
      holds: true
      value: 0.9928778099265524
      bound: 0.97
      effect: 0.9928778099265524
      margin: 0.0228778099265524
    - seed: 2
      holds: true
      value: 0.9931612618574895
      bound: 0.97
      effect: 0.9931612618574895
      margin: 0.0231612618574895
  - name: matches_gru
    check: min(tree.accuracy.left - gru.accuracy.left, tree.accuracy.right - gru.accuracy.right, tree.accuracy.path -
      gru.accuracy.path, tree.accuracy.window - gru.accuracy.window) >= -0.05
    outcome: pass
    measures: min(tree.accuracy.left - gru.accuracy.left, tree.accuracy.right - gru.accuracy.right, tree.accuracy.path
      - gru.accuracy.path, tree.accuracy.window - gru.accuracy.window)
    effect: 0.0
    thresholds:
    - comparison: '>='
      value: -0.05
    seeds:
    - seed: 0
      holds: true
      value: 0.0
      bound: -0.05
      effect: 0.0
      margin: 0.05
    - seed: 1
      holds: true
      value: 0.0
      bound: -0.05
      effect: 0.0
      margin: 0.05
    - seed: 2
      holds: true
      value: 0.0
      bound: -0.05
      effect: 0.0
      margin: 0.05
  - name: matches_transformer
    check: min(tree.accuracy.left - transformer.accuracy.left, tree.accuracy.right - transformer.accuracy.right, tree.accuracy.path
      - transformer.accuracy.path, tree.accuracy.window - transformer.accuracy.window) >= -0.05
    outcome: pass
    measures: min(tree.accuracy.left - transformer.accuracy.left, tree.accuracy.right - transformer.accuracy.right, tree.accuracy.path
      - transformer.accuracy.path, tree.accuracy.window - transformer.accuracy.window)
    effect: -0.007274187812027967
    thresholds:
    - comparison: '>='
      value: -0.05
    interval: [-0.00858610205445301, -0.005962273569602925]
    level: 0.95
    method: t
    seeds:
    - seed: 0
      holds: true
      value: -0.0078616352201258
      bound: -0.05
      effect: -0.0078616352201258
      margin: 0.0421383647798742
    - seed: 1
      holds: true
      value: -0.0071221900734476
      bound: -0.05
      effect: -0.0071221900734476
      margin: 0.0428778099265524
    - seed: 2
      holds: true
      value: -0.0068387381425105
      bound: -0.05
      effect: -0.0068387381425105
      margin: 0.0431612618574895
  - name: matches_pointer
    check: min(tree.accuracy.left - pointer.accuracy.left, tree.accuracy.right - pointer.accuracy.right, tree.accuracy.path
      - pointer.accuracy.path, tree.accuracy.window - pointer.accuracy.window) >= -0.05
    outcome: pass
    measures: min(tree.accuracy.left - pointer.accuracy.left, tree.accuracy.right - pointer.accuracy.right, tree.accuracy.path
      - pointer.accuracy.path, tree.accuracy.window - pointer.accuracy.window)
    effect: -0.007274187812027967
    thresholds:
    - comparison: '>='
      value: -0.05
    interval: [-0.00858610205445301, -0.005962273569602925]
    level: 0.95
    method: t
    seeds:
    - seed: 0
      holds: true
      value: -0.0078616352201258
      bound: -0.05
      effect: -0.0078616352201258
      margin: 0.0421383647798742
    - seed: 1
      holds: true
      value: -0.0071221900734476
      bound: -0.05
      effect: -0.0071221900734476
      margin: 0.0428778099265524
    - seed: 2
      holds: true
      value: -0.0068387381425105
      bound: -0.05
      effect: -0.0068387381425105
      margin: 0.0431612618574895
  - name: matched_size
    check: size_ratio <= 1.02
    validity: true
    outcome: pass
    measures: size_ratio
    effect: 1.0034710081274465
    thresholds:
    - comparison: <=
      value: 1.02
    seeds:
    - seed: 0
      holds: true
      value: 1.0034710081274465
      bound: 1.02
      effect: 1.0034710081274465
      margin: 0.0165289918725535
    - seed: 1
      holds: true
      value: 1.0034710081274465
      bound: 1.02
      effect: 1.0034710081274465
      margin: 0.0165289918725535
    - seed: 2
      holds: true
      value: 1.0034710081274465
      bound: 1.02
      effect: 1.0034710081274465
      margin: 0.0165289918725535
  - name: named_budget
    check: min(tree.updates, gru.updates, transformer.updates, pointer.updates) >= 3360
    validity: true
    outcome: pass
    measures: min(tree.updates, gru.updates, transformer.updates, pointer.updates)
    effect: 3360.0
    thresholds:
    - comparison: '>='
      value: 3360.0
    seeds:
    - seed: 0
      holds: true
      value: 3360.0
      bound: 3360.0
      effect: 3360.0
      margin: 0.0
    - seed: 1
      holds: true
      value: 3360.0
      bound: 3360.0
      effect: 3360.0
      margin: 0.0
    - seed: 2
      holds: true
      value: 3360.0
      bound: 3360.0
      effect: 3360.0
      margin: 0.0
  - name: learnt_left
    check: max(tree.accuracy.left, gru.accuracy.left, transformer.accuracy.left, pointer.accuracy.left) >= 0.97
    validity: true
    outcome: pass
    measures: max(tree.accuracy.left, gru.accuracy.left, transformer.accuracy.left, pointer.accuracy.left)
    effect: 1.0
    thresholds:
    - comparison: '>='
      value: 0.97
    seeds:
    - seed: 0
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 1
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 2
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
  - name: learnt_right
    check: max(tree.accuracy.right, gru.accuracy.right, transformer.accuracy.right, pointer.accuracy.right) >= 0.97
    validity: true
    outcome: pass
    measures: max(tree.accuracy.right, gru.accuracy.right, transformer.accuracy.right, pointer.accuracy.right)
    effect: 1.0
    thresholds:
    - comparison: '>='
      value: 0.97
    seeds:
    - seed: 0
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 1
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 2
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
  - name: learnt_path
    check: max(tree.accuracy.path, gru.accuracy.path, transformer.accuracy.path, pointer.accuracy.path) >= 0.97
    validity: true
    outcome: pass
    measures: max(tree.accuracy.path, gru.accuracy.path, transformer.accuracy.path, pointer.accuracy.path)
    effect: 1.0
    thresholds:
    - comparison: '>='
      value: 0.97
    seeds:
    - seed: 0
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 1
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 2
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
  - name: learnt_window
    check: max(tree.accuracy.window, gru.accuracy.window, transformer.accuracy.window, pointer.accuracy.window) >= 0.97
    validity: true
    outcome: pass
    measures: max(tree.accuracy.window, gru.accuracy.window, transformer.accuracy.window, pointer.accuracy.window)
    effect: 1.0
    thresholds:
    - comparison: '>='
      value: 0.97
    seeds:
    - seed: 0
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 1
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
    - seed: 2
      holds: true
      value: 1.0
      bound: 0.97
      effect: 1.0
      margin: 0.03
commit: 599b453feebf5edf1cd7c2d963b64f7ee402e8a1
reason: The budget was too short to test the idea. Every model gets four times the updates. The statement names the training
  budget, and a validity check holds each arm to it.
setting:
  name: main
  key: main
seeds: [0, 1, 2]
registered: fa6b63c382b97b69aae87e4f6d520b08b8d42462
machine:
  system: Linux x86_64
  cpu: AMD EPYC
  threads: 1
  python: 3.11.7
claim:
  id: S1-WMT-ECHO-C04
  title: A subheap can be read from its node
  statement: Read from the addressed node alone, a tree gives back the left subheap, the right one, the one at a path,
    and a window, each with a token accuracy of at least 0.97, and no more than 0.05 under a GRU, a Transformer or a pointer
    of its size. Each model gets 3,360 updates of 32 windows.
  falsified_if: For one kind of address the tree's token accuracy is under 0.97, or more than 0.05 under a baseline's.
  scope:
    in:
    - heaps of 12 to 16 tokens; a window is read from the lowest node over all of it
    - the tree and the GRU are handed the addressed node, and every model is told which positions are asked for
    - one model learns all four kinds of address
    - four small models of one size, on the same batches for the same number of steps
    - the tree and the GRU answer from one vector, while the Transformer and the pointer keep every token in view
    out:
    - finding the addressed node, which is computed and not learnt
    - reading a subheap out of the root
    - wider models, and training to convergence; the tree and the GRU may still be improving
    - translation and semantics
  depends_on: [S1-WMT-ECHO-C01]
  run:
    probe: treeheap.probes.echo_tree
    params:
      corpus: generated
      tasks:
        left: [left, 12, 16]
        right: [right, 12, 16]
        path: [path, 12, 16]
        window: [window, 12, 16]
      vocab: 256
      train_size: 8000
      test_size: 1000
      test_windows: 1000
      dim: 96
      steps: 3360
      batch: 32
      tree_rate: 0.1
      gru_rate: 0.001
      transformer_rate: 0.003
      pointer_rate: 0.003
    inputs:
      data: null
    siblings: [en, zh]
    seeds: [0, 1, 2]
    labels: [pilot]
  gates:
    reads_subheaps:
      check: min(tree.accuracy.left, tree.accuracy.right, tree.accuracy.path) >= 0.97
    reads_windows:
      check: tree.accuracy.window >= 0.97
    matches_gru:
      check: min(tree.accuracy.left - gru.accuracy.left, tree.accuracy.right - gru.accuracy.right, tree.accuracy.path
        - gru.accuracy.path, tree.accuracy.window - gru.accuracy.window) >= -0.05
    matches_transformer:
      check: min(tree.accuracy.left - transformer.accuracy.left, tree.accuracy.right - transformer.accuracy.right, tree.accuracy.path
        - transformer.accuracy.path, tree.accuracy.window - transformer.accuracy.window) >= -0.05
    matches_pointer:
      check: min(tree.accuracy.left - pointer.accuracy.left, tree.accuracy.right - pointer.accuracy.right, tree.accuracy.path
        - pointer.accuracy.path, tree.accuracy.window - pointer.accuracy.window) >= -0.05
  validity:
    matched_size:
      check: size_ratio <= 1.02
    named_budget:
      check: min(tree.updates, gru.updates, transformer.updates, pointer.updates) >= 3360
    learnt_left:
      check: max(tree.accuracy.left, gru.accuracy.left, transformer.accuracy.left, pointer.accuracy.left) >= 0.97
    learnt_right:
      check: max(tree.accuracy.right, gru.accuracy.right, transformer.accuracy.right, pointer.accuracy.right) >= 0.97
    learnt_path:
      check: max(tree.accuracy.path, gru.accuracy.path, transformer.accuracy.path, pointer.accuracy.path) >= 0.97
    learnt_window:
      check: max(tree.accuracy.window, gru.accuracy.window, transformer.accuracy.window, pointer.accuracy.window) >= 0.97
  profiles:
    wmt:
      params:
        corpus: wmt
experiment:
  probe: treeheap.probes.echo_tree
  params:
    corpus: generated
    tasks:
      left: [left, 12, 16]
      right: [right, 12, 16]
      path: [path, 12, 16]
      window: [window, 12, 16]
    vocab: 256
    train_size: 8000
    test_size: 1000
    test_windows: 1000
    dim: 96
    steps: 3360
    batch: 32
    tree_rate: 0.1
    gru_rate: 0.001
    transformer_rate: 0.003
    pointer_rate: 0.003
trials:
- given: 32aef277c6304575f6c4b864cd7ad285
  seed: 0
  reads: 0
  ending: finished
  exit_status: 0
  seconds: 311.718
  peak_memory_mb: 468.6
  hardware: AMD EPYC
  metrics:
    tree:
      parameters: 117664
      accuracy:
        left: 0.999625
        right: 1.0
        path: 1.0
        window: 0.9921383647798742
      exact: 0.9904999999999999
      updates: 3360
    gru:
      parameters: 117460
      accuracy:
        left: 0.9945
        right: 0.9981736676075046
        path: 1.0
        window: 0.9141958670260557
      exact: 0.93075
      updates: 3360
    transformer:
      parameters: 117648
      accuracy:
        left: 1.0
        right: 1.0
        path: 1.0
        window: 1.0
      exact: 1.0
      updates: 3360
    pointer:
      parameters: 117257
      accuracy:
        left: 1.0
        right: 1.0
        path: 1.0
        window: 1.0
      exact: 1.0
      updates: 3360
    size_ratio: 1.0034710081274465
    guess: 0.05394783851375491
  labels:
  - synthetic data
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'tree: loss': [67.0, 1.846, 201.0, 0.9843, 335.0, 0.4534, 469.0, 0.3417, 603.0, 0.2458, 737.0, 0.1962, 871.0, 0.1487,
      1005.0, 0.1214, 1139.0, 0.1174, 1273.0, 0.1148, 1407.0, 0.08396, 1541.0, 0.07758, 1675.0, 0.06467, 1809.0, 0.05618,
      1943.0, 0.04123, 2077.0, 0.05214, 2211.0, 0.03118, 2345.0, 0.02578, 2479.0, 0.02009, 2613.0, 0.01843, 2747.0, 0.0142,
      2881.0, 0.01159, 3015.0, 0.01333, 3149.0, 0.005323, 3283.0, 0.005623, 3360.0, 0.00569]
    'gru: loss': [67.0, 2.695, 201.0, 0.8338, 335.0, 0.5518, 469.0, 0.4566, 603.0, 0.398, 737.0, 0.3434, 871.0, 0.3093,
      1005.0, 0.2814, 1139.0, 0.2696, 1273.0, 0.2556, 1407.0, 0.2319, 1541.0, 0.2185, 1675.0, 0.1957, 1809.0, 0.1949,
      1943.0, 0.1647, 2077.0, 0.1609, 2211.0, 0.1413, 2345.0, 0.1444, 2479.0, 0.1338, 2613.0, 0.1245, 2747.0, 0.1259,
      2881.0, 0.1119, 3015.0, 0.0978, 3149.0, 0.09633, 3283.0, 0.08601, 3360.0, 0.1089]
    'transformer: loss': [67.0, 0.0275, 201.0, 0.0006726, 335.0, 0.000177, 469.0, 9.711e-05, 603.0, 6.639e-05, 737.0,
      4.853e-05, 871.0, 3.832e-05, 1005.0, 3.054e-05, 1139.0, 2.672e-05, 1273.0, 2.262e-05, 1407.0, 2.022e-05, 1541.0,
      1.824e-05, 1675.0, 1.661e-05, 1809.0, 1.529e-05, 1943.0, 1.391e-05, 2077.0, 1.298e-05, 2211.0, 1.214e-05, 2345.0,
      1.165e-05, 2479.0, 1.088e-05, 2613.0, 1.058e-05, 2747.0, 1.026e-05, 2881.0, 9.601e-06, 3015.0, 9.409e-06, 3149.0,
      9.422e-06, 3283.0, 9.633e-06, 3360.0, 9.332e-06]
    'pointer: loss': [67.0, 1.532, 201.0, 0.001803, 335.0, 0.0005787, 469.0, 0.0003086, 603.0, 0.000204, 737.0, 0.0001395,
      871.0, 0.0001085, 1005.0, 8.574e-05, 1139.0, 7.07e-05, 1273.0, 5.981e-05, 1407.0, 5.131e-05, 1541.0, 4.491e-05,
      1675.0, 3.942e-05, 1809.0, 3.51e-05, 1943.0, 3.146e-05, 2077.0, 2.893e-05, 2211.0, 2.654e-05, 2345.0, 2.53e-05,
      2479.0, 2.327e-05, 2613.0, 2.236e-05, 2747.0, 2.155e-05, 2881.0, 2.006e-05, 3015.0, 1.933e-05, 3149.0, 1.901e-05,
      3283.0, 1.93e-05, 3360.0, 1.897e-05]
- given: 32aef277c6304575f6c4b864cd7ad285
  seed: 1
  reads: 0
  ending: finished
  exit_status: 0
  seconds: 310.177
  peak_memory_mb: 532.4
  hardware: AMD EPYC
  metrics:
    tree:
      parameters: 117664
      accuracy:
        left: 0.99975
        right: 1.0
        path: 1.0
        window: 0.9928778099265524
      exact: 0.9925
      updates: 3360
    gru:
      parameters: 117460
      accuracy:
        left: 0.9965
        right: 0.9978322494580624
        path: 1.0
        window: 0.9071889606053861
      exact: 0.9275
      updates: 3360
    transformer:
      parameters: 117648
      accuracy:
        left: 1.0
        right: 1.0
        path: 1.0
        window: 1.0
      exact: 1.0
      updates: 3360
    pointer:
      parameters: 117257
      accuracy:
        left: 1.0
        right: 1.0
        path: 1.0
        window: 1.0
      exact: 1.0
      updates: 3360
    size_ratio: 1.0034710081274465
    guess: 0.04829735143556644
  labels:
  - synthetic data
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'tree: loss': [67.0, 1.881, 201.0, 0.9881, 335.0, 0.4265, 469.0, 0.3205, 603.0, 0.2493, 737.0, 0.2063, 871.0, 0.1815,
      1005.0, 0.1395, 1139.0, 0.1306, 1273.0, 0.1078, 1407.0, 0.07137, 1541.0, 0.07489, 1675.0, 0.07441, 1809.0, 0.06144,
      1943.0, 0.03719, 2077.0, 0.03306, 2211.0, 0.03431, 2345.0, 0.0249, 2479.0, 0.02517, 2613.0, 0.01943, 2747.0, 0.0135,
      2881.0, 0.01021, 3015.0, 0.0061, 3149.0, 0.004618, 3283.0, 0.004865, 3360.0, 0.004732]
    'gru: loss': [67.0, 2.661, 201.0, 0.81, 335.0, 0.5236, 469.0, 0.4609, 603.0, 0.3921, 737.0, 0.3571, 871.0, 0.3064,
      1005.0, 0.3095, 1139.0, 0.2909, 1273.0, 0.2483, 1407.0, 0.2249, 1541.0, 0.2189, 1675.0, 0.1943, 1809.0, 0.1884,
      1943.0, 0.164, 2077.0, 0.1637, 2211.0, 0.1621, 2345.0, 0.1608, 2479.0, 0.122, 2613.0, 0.1249, 2747.0, 0.1222, 2881.0,
      0.1122, 3015.0, 0.09849, 3149.0, 0.09475, 3283.0, 0.09724, 3360.0, 0.09729]
    'transformer: loss': [67.0, 0.02639, 201.0, 0.0006602, 335.0, 0.0002108, 469.0, 0.0001088, 603.0, 7.261e-05, 737.0,
      5.245e-05, 871.0, 4.044e-05, 1005.0, 3.415e-05, 1139.0, 2.812e-05, 1273.0, 2.53e-05, 1407.0, 2.116e-05, 1541.0,
      1.918e-05, 1675.0, 1.737e-05, 1809.0, 1.605e-05, 1943.0, 1.437e-05, 2077.0, 1.313e-05, 2211.0, 1.269e-05, 2345.0,
      1.203e-05, 2479.0, 1.105e-05, 2613.0, 1.096e-05, 2747.0, 1.012e-05, 2881.0, 9.438e-06, 3015.0, 9.678e-06, 3149.0,
      9.459e-06, 3283.0, 9.341e-06, 3360.0, 9.438e-06]
    'pointer: loss': [67.0, 1.632, 201.0, 0.001791, 335.0, 0.0006197, 469.0, 0.000332, 603.0, 0.0002223, 737.0, 0.0001561,
      871.0, 0.0001205, 1005.0, 9.441e-05, 1139.0, 7.834e-05, 1273.0, 6.542e-05, 1407.0, 5.56e-05, 1541.0, 4.946e-05,
      1675.0, 4.249e-05, 1809.0, 3.88e-05, 1943.0, 3.517e-05, 2077.0, 3.141e-05, 2211.0, 2.982e-05, 2345.0, 2.752e-05,
      2479.0, 2.502e-05, 2613.0, 2.418e-05, 2747.0, 2.269e-05, 2881.0, 2.196e-05, 3015.0, 2.129e-05, 3149.0, 2.065e-05,
      3283.0, 2.026e-05, 3360.0, 2.051e-05]
- given: 32aef277c6304575f6c4b864cd7ad285
  seed: 2
  reads: 0
  ending: finished
  exit_status: 0
  seconds: 311.013
  peak_memory_mb: 428.3
  hardware: AMD EPYC
  metrics:
    tree:
      parameters: 117664
      accuracy:
        left: 0.999875
        right: 1.0
        path: 1.0
        window: 0.9931612618574895
      exact: 0.9925
      updates: 3360
    gru:
      parameters: 117460
      accuracy:
        left: 0.995625
        right: 0.9989802855200544
        path: 1.0
        window: 0.9069049194793735
      exact: 0.9264984984984985
      updates: 3360
    transformer:
      parameters: 117648
      accuracy:
        left: 1.0
        right: 1.0
        path: 1.0
        window: 1.0
      exact: 1.0
      updates: 3360
    pointer:
      parameters: 117257
      accuracy:
        left: 1.0
        right: 1.0
        path: 1.0
        window: 1.0
      exact: 1.0
      updates: 3360
    size_ratio: 1.0034710081274465
    guess: 0.049194793734833445
  labels:
  - synthetic data
  notes:
  - 1 of 4,000 test windows were left out, as they also occur in training.
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'tree: loss': [67.0, 1.859, 201.0, 1.016, 335.0, 0.4247, 469.0, 0.2869, 603.0, 0.2078, 737.0, 0.1883, 871.0, 0.1522,
      1005.0, 0.1474, 1139.0, 0.1241, 1273.0, 0.1009, 1407.0, 0.09024, 1541.0, 0.08686, 1675.0, 0.07415, 1809.0, 0.0633,
      1943.0, 0.05934, 2077.0, 0.04123, 2211.0, 0.03735, 2345.0, 0.02762, 2479.0, 0.02, 2613.0, 0.01563, 2747.0, 0.01479,
      2881.0, 0.008415, 3015.0, 0.0094, 3149.0, 0.006157, 3283.0, 0.005595, 3360.0, 0.006444]
    'gru: loss': [67.0, 2.603, 201.0, 0.8451, 335.0, 0.5623, 469.0, 0.4609, 603.0, 0.3503, 737.0, 0.3489, 871.0, 0.303,
      1005.0, 0.291, 1139.0, 0.2958, 1273.0, 0.2435, 1407.0, 0.236, 1541.0, 0.2275, 1675.0, 0.1919, 1809.0, 0.1769, 1943.0,
      0.168, 2077.0, 0.1626, 2211.0, 0.1686, 2345.0, 0.1478, 2479.0, 0.1309, 2613.0, 0.1359, 2747.0, 0.1195, 2881.0, 0.1111,
      3015.0, 0.1045, 3149.0, 0.0961, 3283.0, 0.08585, 3360.0, 0.1088]
    'transformer: loss': [67.0, 0.033, 201.0, 0.0008298, 335.0, 0.0002461, 469.0, 0.0001352, 603.0, 8.551e-05, 737.0,
      6.274e-05, 871.0, 4.863e-05, 1005.0, 3.809e-05, 1139.0, 3.285e-05, 1273.0, 2.799e-05, 1407.0, 2.447e-05, 1541.0,
      2.155e-05, 1675.0, 1.94e-05, 1809.0, 1.765e-05, 1943.0, 1.629e-05, 2077.0, 1.541e-05, 2211.0, 1.432e-05, 2345.0,
      1.344e-05, 2479.0, 1.29e-05, 2613.0, 1.203e-05, 2747.0, 1.175e-05, 2881.0, 1.138e-05, 3015.0, 1.109e-05, 3149.0,
      1.072e-05, 3283.0, 1.069e-05, 3360.0, 1.05e-05]
    'pointer: loss': [67.0, 1.648, 201.0, 0.002194, 335.0, 0.0007007, 469.0, 0.000378, 603.0, 0.0002351, 737.0, 0.0001705,
      871.0, 0.0001325, 1005.0, 0.0001049, 1139.0, 8.282e-05, 1273.0, 6.793e-05, 1407.0, 5.943e-05, 1541.0, 5.236e-05,
      1675.0, 4.54e-05, 1809.0, 4.123e-05, 1943.0, 3.678e-05, 2077.0, 3.383e-05, 2211.0, 3.043e-05, 2345.0, 2.864e-05,
      2479.0, 2.758e-05, 2613.0, 2.45e-05, 2747.0, 2.384e-05, 2881.0, 2.345e-05, 3015.0, 2.253e-05, 3149.0, 2.152e-05,
      3283.0, 2.096e-05, 3360.0, 2.064e-05]
reads:
- watcher: kernel
  sources:
    '@treeheap/__init__.py': 60f0e2de15b6ba56b859b883e2a0dc2dec3763be20ef2afcedd94b5f907a67d0
    '@treeheap/checkpoints.py': a35cb96caec473ae260ee0ec5c3bcffddb8a87a28ba5c44087b3892f9632e79e
    '@treeheap/data/__init__.py': 99406a691137a05dbce55532843bda2aec38f3619cd549d28c96654dd5d20710
    '@treeheap/data/echo_tasks.py': 54f643b6cd37fbe7d12ce571d8f3e8b55d23bf7627ed6f407f2519e7fc5831ba
    '@treeheap/data/files.py': 0b3602f663a467945d00647ddba92073a9cda1396e7d8cb64079013b71dac46d
    '@treeheap/data/grammar.py': ac5b92f18a3263a87f5e3ef24a1186ed5917afe3088d78f5ad941babe124c889
    '@treeheap/data/lexicon.py': 1e670c708c67e6d49dbdfcb071aeeb59688abc5fa71d3d3d77531d9ede6e3d7f
    '@treeheap/data/reader.py': ed91e17a9366d4c13d3fe13b790d9f52e79c2b2fb7d379249ea0cce58c55cf36
    '@treeheap/data/source.py': 2a302f06eb564ae68f5be5af2df4dc85300a2f456e8be1755e7a62daa449b2d1
    '@treeheap/data/splits.py': 249d86c2bfca187a10ac33ca7cf302bf201fa34e42c062034134068eec3445a1
    '@treeheap/data/table.py': 2ccdae0e24eb916bb5836d3c88d1c7f1fd5ec2070bcf2ea9a723323265fb1744
    '@treeheap/data/text.py': e363c6152043e793a69e4b214d72e7ddb409dd6d8ad650c7139238149faf0270
    '@treeheap/data/tokenizer.py': 7936e031fff3ea4e469470004a1b8f10d684b05ea01d89f288dbcd1a85ab6c18
    '@treeheap/data/windows.py': 572ae354289cd70ee2a62df5449dcc7c672c965d1f3f825de42a48bf8c24d7a1
    '@treeheap/errors.py': af981dfe3585ec0978f5cb5e0c05ca37294283a3842b3fbf47e5f6efd80aab64
    '@treeheap/graphs.py': 91e1021978d20a2558ff3b8a93f77f70a01aca34b691cd06e5da3f38a7755feb
    '@treeheap/nn/__init__.py': 2654a2bed740bb93f827a94ba295b20435735571650012c7ec193f92a1dde5bc
    '@treeheap/nn/echo.py': 66ba79ccf6ee4581ee9be47eb1f1c404db07115fa8b40313b7f5704aed7bf078
    '@treeheap/nn/echo_readers.py': 5fcf3dac96ab371ae0ad28f62bd181edb849c069c57c29ecce96b869334fa8bb
    '@treeheap/nn/sizing.py': 51c4e75ff039205b6174328e053d5f1ec0e597fc183d4faf1474dc9b3816af9e
    '@treeheap/optimiser.py': 2202e6ece480a67d27eb0014b627d170e6d12a22fe50fb0a8f9084d33d497a64
    '@treeheap/params.py': f43f3e3be0143b07eb8bb2291c43259d7e6588d8961f52eeb2eb1512dcf55fde
    '@treeheap/probes/__init__.py': 7046968f6f91f0bab74ad2a500180ed0020a444d31ee996cba5e6af4090fd9a0
    '@treeheap/probes/echo_tree.py': 1a5e53cea586a09c4dd9c4ba2aa93c65dbd9c3f9fcb3610e6958e2fbe2b8cc75
    '@treeheap/runtime.py': 6a8440598a3bfba936596ca77099e7e8dc8d27ae30ac03fd0c856e823755d13c
    '@treeheap/training.py': 56830f036b5eaeb3913e8ed3eb8ac8683d99ec16b5e9a0e211ef3277df903ae3
  packages:
    numpy: 2.4.6
    sentencepiece: 0.2.3
    torch: 2.13.0+cpu
    typing-extensions: 4.16.0
  package_root: models
  roots: [., models]
  local: [9d9ecd0a4a52c693ce19783d]
earlier: [20270102T113111575-31197f3c, 20270102T113233674-e365979d, 20270102T134825065-0df44721, 20270102T135020292-21e1bf18]
files:
  README.md: 05a8678d97f0d7d2950111a778eb9bc05c34c72fdfb73fc121db41374cb1da01
  exploration_tree.yaml: b074890e0f87dc5e7f84c53c093ba24cbff3c2222f413b4fec80c4bcfaae81cc
  plot-curves.svg: 7aab24427268c3beb20e7cc4f5f2183d0601d79fe620142604b07fc2851af88c
  plot-margins.svg: 447d35c1a7a25e55126ffda14ddc3e786e2442582fa6abca5257e5ef4c112aa1
seal: 66c3d2535a942d70301f3ddc2bcfdbdf6198add5bfbac2cf76ab512f22e40281
