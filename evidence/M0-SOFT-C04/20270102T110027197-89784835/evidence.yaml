format: 1
id: 20270102T110027197-89784835
kind: run
ara: 0.1.0
commit: d71d038533b3d39db2630b0ef5fc7f0002b47a59
setting:
  name: main
  key: main
goalposts: dbe335f2f24febaa1371bae961e4f79d910ba63eba1ae19ca5948a6226143b32
seeds: [42, 7, 123, 999]
registered: e4739139ff691df7fe9c8ac5c2a112f5fbb479c8
machine:
  system: Linux x86_64
  cpu: AMD EPYC
  threads: 1
  python: 3.11.7
  packages:
    torch: 2.13.0+cpu
verdict:
  status: supported
  qualifiers:
  - synthetic data
  - pilot
  gates:
  - name: collapses
    check: collapse_accuracy == 1
    outcome: pass
    seeds:
    - seed: 42
      holds: true
      value: 1.0
      bound: 1.0
    - seed: 7
      holds: true
      value: 1.0
      bound: 1.0
    - seed: 123
      holds: true
      value: 1.0
      bound: 1.0
    - seed: 999
      holds: true
      value: 1.0
      bound: 1.0
claim:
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
    env:
      OMP_NUM_THREADS: '1'
    seeds: [42, 7, 123, 999]
    labels: [pilot]
  gates:
    collapses:
      check: collapse_accuracy == 1
  ablations:
    features:
      full:
        features: full
      no_alignment:
        features: no_alignment
      raw:
        features: raw
      random_projection:
        features: random_projection
  reported:
    source: SameTime project (Houming818), soft-plus report; its audit gave 0.625 for no_alignment, and 0.250 for raw
      and for random_projection
    metrics:
      collapse_accuracy: 1.0
experiment:
  hash: 4a10410f3c4079865c52afffb9360dedb4886d97705ad4c373b07a239bfbad10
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
  env:
    OMP_NUM_THREADS: '1'
  sources:
    '@treeheap/__init__.py': 9cbf63ecf30482f2ee43ff121696745c7982cf6f8306a9109cf24a54b17c9647
    '@treeheap/checkpoints.py': 127a0a9c13132eb8c7f39da42a684e7b42a0fa9188ed7be0a6551af297d6c525
    '@treeheap/graphs.py': 875232ef220e08c91ca630ebec15a4a993af368e8740fbc9cbb0547dde0b9ccf
    '@treeheap/nn/__init__.py': 20adbd90c57e3ace51297826d81cd09b63b0c0cb720189a310c0e4d289aa5f9e
    '@treeheap/nn/soft_plus.py': f54068b85fd61837f5833de1717a8650c44bfb4c887fcdf450ec3b5eb5eb7115
    '@treeheap/optimiser.py': 58b0d4419684b6ff8ba23fd4cd0ecd0a5b74adb3b927675ed010a4a88d1243de
    '@treeheap/probes/__init__.py': e950f59b9d5f6a3ecc4a38efba5c0a6d0e607da0ca932883b9a2278f0aa64e44
    '@treeheap/probes/soft_plus.py': 935b161a27f68e0d886e756ad53e2f673776d69499834861acca9a64f647ca42
    '@treeheap/runtime.py': 3847d40a74e94bb90cac50b06758af9fb8955e674b1b002c9c62342ffc5cea98
    '@treeheap/training.py': 6b0e62727c1b94f945063a92edfdd80446b5576dbfd514c1771fdc5f3fa38d1c
  package_root: models
trials:
- seed: 42
  ending: finished
  exit_status: 0
  seconds: 2.161
  peak_memory_mb: 234.5
  metrics:
    kernel_gradient: 0.2378927618265152
    plus_gradient: 0.2448274940252304
    initial_loss: 1.418891191482544
    final_loss: 0.0003870624932460487
    collapse_accuracy: 1.0
    hard_soft_gap: 0.0
  labels:
  - synthetic data
  notes:
  - 8 of 8 test keys also occur in the training data.
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'soft plus: loss': [36, 0.8771, 108, 0.3437, 180, 0.2391, 252, 0.06764, 324, 0.04474, 396, 0.02561, 468, 0.01272,
      540, 0.00566, 612, 0.002254, 684, 0.0007929, 756, 0.0004976, 828, 0.0004805, 900, 0.0004687, 972, 0.0004587, 1044,
      0.0004497, 1116, 0.0004415, 1188, 0.0004341, 1260, 0.0004272, 1332, 0.0004208, 1404, 0.0004149, 1476, 0.0004094,
      1548, 0.0004042, 1620, 0.0003993, 1692, 0.0003947, 1764, 0.0003903, 1800, 0.0003881]
- seed: 7
  ending: finished
  exit_status: 0
  seconds: 2.123
  peak_memory_mb: 234.3
  metrics:
    kernel_gradient: 0.24582527577877045
    plus_gradient: 0.29315757751464844
    initial_loss: 1.457188606262207
    final_loss: 0.0004827663360629231
    collapse_accuracy: 1.0
    hard_soft_gap: 0.0
  labels:
  - synthetic data
  notes:
  - 8 of 8 test keys also occur in the training data.
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'soft plus: loss': [36, 0.8239, 108, 0.3911, 180, 0.122, 252, 0.07252, 324, 0.0497, 396, 0.03118, 468, 0.01795, 540,
      0.00907, 612, 0.003705, 684, 0.001247, 756, 0.0006977, 828, 0.0006397, 900, 0.0006121, 972, 0.0005927, 1044, 0.0005769,
      1116, 0.0005634, 1188, 0.0005514, 1260, 0.0005408, 1332, 0.0005312, 1404, 0.0005225, 1476, 0.0005144, 1548, 0.000507,
      1620, 0.0005, 1692, 0.0004934, 1764, 0.0004872, 1800, 0.0004843]
- seed: 123
  ending: finished
  exit_status: 0
  seconds: 2.037
  peak_memory_mb: 234.4
  metrics:
    kernel_gradient: 0.427672415971756
    plus_gradient: 0.32266390323638916
    initial_loss: 1.8018803596496582
    final_loss: 0.00031080079497769475
    collapse_accuracy: 1.0
    hard_soft_gap: 0.0
  labels:
  - synthetic data
  notes:
  - 8 of 8 test keys also occur in the training data.
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'soft plus: loss': [36, 0.9657, 108, 0.4091, 180, 0.2289, 252, 0.06878, 324, 0.0438, 396, 0.02382, 468, 0.01132, 540,
      0.004824, 612, 0.00183, 684, 0.000613, 756, 0.0003788, 828, 0.0003682, 900, 0.0003615, 972, 0.0003558, 1044, 0.0003506,
      1116, 0.0003458, 1188, 0.0003413, 1260, 0.0003371, 1332, 0.0003331, 1404, 0.0003293, 1476, 0.0003257, 1548, 0.0003223,
      1620, 0.0003191, 1692, 0.000316, 1764, 0.000313, 1800, 0.0003115]
- seed: 999
  ending: finished
  exit_status: 0
  seconds: 2.042
  peak_memory_mb: 234.3
  metrics:
    kernel_gradient: 0.5036901831626892
    plus_gradient: 0.2767837941646576
    initial_loss: 1.7051507234573364
    final_loss: 0.0003173904260620475
    collapse_accuracy: 1.0
    hard_soft_gap: 0.0
  labels:
  - synthetic data
  notes:
  - 8 of 8 test keys also occur in the training data.
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'soft plus: loss': [36, 0.847, 108, 0.4229, 180, 0.2794, 252, 0.06853, 324, 0.04362, 396, 0.02432, 468, 0.0118, 540,
      0.004978, 612, 0.001845, 684, 0.0006058, 756, 0.0003719, 828, 0.0003621, 900, 0.0003568, 972, 0.0003525, 1044, 0.0003486,
      1116, 0.000345, 1188, 0.0003415, 1260, 0.0003382, 1332, 0.0003352, 1404, 0.0003322, 1476, 0.0003294, 1548, 0.0003267,
      1620, 0.0003241, 1692, 0.0003216, 1764, 0.0003192, 1800, 0.000318]
files:
  README.md: b2bc8d7c547c825b25803d0d1161667f07980de102762e738196e4a07f6dca09
  exploration_tree.yaml: 46cd5df83691107226a4242a32e70ff9504810b15592aed2f291782bc7244369
  plot-curves.svg: 5a358fc9094d6390c286531869650b6b43b1a06d8ee98d92d02144d8b2729b12
  plot-margins.svg: ecf9b02f388ba86d1eb7e1e910d75fc61fccb8206d5a6f47047a152fde905d8d
seal: cfd5b76779c63e2412e84fdfee14a2a37f560d54d116220beaa7e2984c0a54bf
