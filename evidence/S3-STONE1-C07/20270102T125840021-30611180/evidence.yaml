format: 1
id: 20270102T125840021-30611180
kind: run
ara: 0.1.0
commit: 54119db3b97a4428265b8de2eef665fef57b2c99
setting:
  name: main
  key: main
goalposts: 7108085082a416920de1215d80c546de5f623bc6c0d44d1e07265959a1990ace
seeds: [0, 1, 2, 3, 4]
registered: f2852a3ef9ac7017e90d693ad601a875a3440d49
machine:
  system: Linux x86_64
  cpu: AMD EPYC
  threads: 1
  python: 3.11.7
  packages:
    numpy: 2.4.6
    sacrebleu: 2.6.0
    sentencepiece: 0.2.3
    torch: 2.13.0+cpu
verdict:
  status: supported
  qualifiers:
  - synthetic data
  - pilot
  gates:
  - name: branch_gradient
    check: floor.branch_gradient_share > 0.99
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 1
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 2
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 3
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 4
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
  - name: matches_native
    check: floor.test_nll <= native.test_nll + 0.10
    over: mean
    outcome: pass
    interval: [0.15640089429322634, 0.33755135394710545]
    seeds:
    - seed: 0
      holds: true
      value: 2.246826903078203
      bound: 2.438248752079867
      margin: 0.191421849001664
    - seed: 1
      holds: true
      value: 2.1592769917742123
      bound: 2.306355456487618
      margin: 0.1470784647134055
    - seed: 2
      holds: true
      value: 2.192107337268758
      bound: 2.499517407790417
      margin: 0.307410070521659
    - seed: 3
      holds: true
      value: 2.2498051181780596
      bound: 2.549416861907387
      margin: 0.2996117437293274
    - seed: 4
      holds: true
      value: 2.312981428561484
      bound: 2.6023399211962577
      margin: 0.2893584926347736
  - name: matches_leaf
    check: floor.test_nll <= leaf.test_nll + 0.10
    over: mean
    outcome: pass
    interval: [0.15298875220619135, 0.21166906690904086]
    seeds:
    - seed: 0
      holds: true
      value: 2.246826903078203
      bound: 2.4151641794925127
      margin: 0.1683372764143096
    - seed: 1
      holds: true
      value: 2.1592769917742123
      bound: 2.374661013254273
      margin: 0.2153840214800607
    - seed: 2
      holds: true
      value: 2.192107337268758
      bound: 2.351725338963576
      margin: 0.159618001694818
    - seed: 3
      holds: true
      value: 2.2498051181780596
      bound: 2.419421427094818
      margin: 0.1696163089167584
    - seed: 4
      holds: true
      value: 2.312981428561484
      bound: 2.511670367843618
      margin: 0.1986889392821338
  - name: detail_shuffle_damage
    check: max(floor.detail_shuffle_damage) >= 0.10
    over: mean
    outcome: pass
    interval: [0.0627716218472382, 0.11212836151030556]
    seeds:
    - seed: 0
      holds: true
      value: 0.18043560212146437
      bound: 0.1
      margin: 0.08043560212146438
    - seed: 1
      holds: true
      value: 0.1964653910155798
      bound: 0.1
      margin: 0.0964653910155798
    - seed: 2
      holds: true
      value: 0.18733550033034607
      bound: 0.1
      margin: 0.08733550033034607
    - seed: 3
      holds: true
      value: 0.21341239146912905
      bound: 0.1
      margin: 0.11341239146912906
    - seed: 4
      holds: true
      value: 0.1596010734573401
      bound: 0.1
      margin: 0.0596010734573401
  - name: beats_root
    check: floor.test_nll < root.test_nll
    over: mean
    outcome: pass
    interval: [0.1973848002763436, 0.24539690476641726]
    seeds:
    - seed: 0
      holds: true
      value: 2.246826903078203
      bound: 2.4642018077509706
      margin: 0.2173749046727676
    - seed: 1
      holds: true
      value: 2.1592769917742123
      bound: 2.405948663309499
      margin: 0.2466716715352867
    - seed: 2
      holds: true
      value: 2.192107337268758
      bound: 2.4278201033408022
      margin: 0.2357127660720442
    - seed: 3
      holds: true
      value: 2.2498051181780596
      bound: 2.4542983823732083
      margin: 0.2044932641951487
    - seed: 4
      holds: true
      value: 2.312981428561484
      bound: 2.515683084693139
      margin: 0.202701656131655
  - name: encoder_trained
    check: floor.encoder_gradient_share > 0.99
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 1
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 2
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 3
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
    - seed: 4
      holds: true
      value: 1.0
      bound: 0.99
      margin: 0.01
  - name: floor_holds
    check: min(floor.route_mass) >= 0.019
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 0.2344563752412796
      bound: 0.019
      margin: 0.2154563752412796
    - seed: 1
      holds: true
      value: 0.1335722953081131
      bound: 0.019
      margin: 0.1145722953081131
    - seed: 2
      holds: true
      value: 0.23233211040496826
      bound: 0.019
      margin: 0.21333211040496827
    - seed: 3
      holds: true
      value: 0.1532859057188034
      bound: 0.019
      margin: 0.1342859057188034
    - seed: 4
      holds: true
      value: 0.23357141017913818
      bound: 0.019
      margin: 0.21457141017913817
  - name: sizes_match
    check: floor.parameters == native.parameters and floor.parameters == leaf.parameters and floor.parameters == root.parameters
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
    - seed: 1
      holds: true
    - seed: 2
      holds: true
    - seed: 3
      holds: true
    - seed: 4
      holds: true
  - name: learnt
    check: min(floor.test_nll, native.test_nll, leaf.test_nll, root.test_nll) < unigram_nll
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 2.246826903078203
      bound: 5.506470227572102
      margin: 3.259643324493899
    - seed: 1
      holds: true
      value: 2.1592769917742123
      bound: 5.480875792967388
      margin: 3.3215988011931756
    - seed: 2
      holds: true
      value: 2.192107337268758
      bound: 5.477871428135413
      margin: 3.285764090866655
    - seed: 3
      holds: true
      value: 2.2498051181780596
      bound: 5.5029452457449
      margin: 3.2531401275668403
    - seed: 4
      holds: true
      value: 2.312981428561484
      bound: 5.51492330645049
      margin: 3.201941877889006
  - name: reads_source
    check: max(floor.source_shuffle_damage, native.source_shuffle_damage, leaf.source_shuffle_damage, root.source_shuffle_damage)
      >= 0.10
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 1.8490987243483081
      bound: 0.1
      margin: 1.749098724348308
    - seed: 1
      holds: true
      value: 1.9891223585920246
      bound: 0.1
      margin: 1.8891223585920247
    - seed: 2
      holds: true
      value: 1.9493794345340687
      bound: 0.1
      margin: 1.8493794345340686
    - seed: 3
      holds: true
      value: 1.8909266899807058
      bound: 0.1
      margin: 1.7909266899807057
    - seed: 4
      holds: true
      value: 1.7798788096597233
      bound: 0.1
      margin: 1.6798788096597232
claim:
  id: S3-STONE1-C07
  title: Joint training with a floor beats the root
  statement: When encoder and decoder are trained together under the depth floor, the branch kernel keeps its gradient,
    and on average the model depends on the details, translates about as well as one that stops freely and one that is
    forced down, and beats one that reads only the root, all on the same budget.
  falsified_if: The branch kernel lacks a gradient in 1% of the updates or more; or, on average over the seeds, the model's
    test NLL is not under the root reader's or is more than 0.10 over either other arm's, or shuffling no level's details
    costs 0.10.
  scope:
    in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - four read modes, each trained from the same start on the same batches, for the same number of updates
    out:
    - freely learned depth; the level scores pass through tanh, so no level gets over about 7.4 times another's mass
    - equal time, since an update of the root reader is cheaper
    - a gain over attention or any other model that is no tree
    - the arms trained to convergence, or with a rate tuned for each
  depends_on: [S3-STONE1-C06]
  run:
    probe: treeheap.probes.joint_floor
    params:
      corpus: generated
      train_size: 30000
      valid_size: 1000
      test_size: 1000
      vocab: 2000
      leaves: null
      min_tokens: null
      max_tokens: null
      dim: 48
      hidden: 96
      codec: learned
      batch_size: 64
      rate: 0.006
      pretrain_steps: 1600
      generated_scale: 0.15
      max_epochs: 4
      precision: auto
    inputs:
      data: null
    siblings: [en, zh]
    seeds: [0, 1, 2, 3, 4]
    labels: [pilot]
    jobs: 5
  gates:
    branch_gradient:
      check: floor.branch_gradient_share > 0.99
    matches_native:
      check: floor.test_nll <= native.test_nll + 0.10
      over: mean
    matches_leaf:
      check: floor.test_nll <= leaf.test_nll + 0.10
      over: mean
    detail_shuffle_damage:
      check: max(floor.detail_shuffle_damage) >= 0.10
      over: mean
    beats_root:
      check: floor.test_nll < root.test_nll
      over: mean
  validity:
    encoder_trained:
      check: floor.encoder_gradient_share > 0.99
    floor_holds:
      check: min(floor.route_mass) >= 0.019
    sizes_match:
      check: floor.parameters == native.parameters and floor.parameters == leaf.parameters and floor.parameters == root.parameters
    learnt:
      check: min(floor.test_nll, native.test_nll, leaf.test_nll, root.test_nll) < unigram_nll
    reads_source:
      check: max(floor.source_shuffle_damage, native.source_shuffle_damage, leaf.source_shuffle_damage, root.source_shuffle_damage)
        >= 0.10
  profiles:
    wmt:
      params:
        corpus: wmt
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
    source: SameTime project (Houming818), STONE-1 report; proposed as the last step, and not run
experiment:
  hash: 3153eda6d17d0ca146dc32a8fc1a839cd96dee014199cbcf4760fefcdc458d36
  probe: treeheap.probes.joint_floor
  params:
    corpus: generated
    train_size: 30000
    valid_size: 1000
    test_size: 1000
    vocab: 2000
    leaves: null
    min_tokens: null
    max_tokens: null
    dim: 48
    hidden: 96
    codec: learned
    batch_size: 64
    rate: 0.006
    pretrain_steps: 1600
    generated_scale: 0.15
    max_epochs: 4
    precision: auto
  sources:
    '@treeheap/__init__.py': 9cbf63ecf30482f2ee43ff121696745c7982cf6f8306a9109cf24a54b17c9647
    '@treeheap/checkpoints.py': 127a0a9c13132eb8c7f39da42a684e7b42a0fa9188ed7be0a6551af297d6c525
    '@treeheap/data/__init__.py': 5ab783398421d1cfe095d43df44791537a77fdef9a7abc11d6ea0860f6dc6472
    '@treeheap/data/files.py': d4af68d4897a7d0fefd8f247676da8515fbfc7c3ee273241e81143446c422f95
    '@treeheap/data/grammar.py': 1c29a0ef291f086005fc715f3c957cabf8730a8c3907c012161844202b4340fa
    '@treeheap/data/lexicon.py': 74d1b42830d41db178bfc962980b3fa4d45f325a09f3fcc8dd0a425ba90e18a9
    '@treeheap/data/pairs.py': 270d4b427bb56639df703f96f480b5a5b0c219939a1041a3655f3330f890e020
    '@treeheap/data/reader.py': 1864feb00897e670981f27e2265e900907771b6cbc1eb06dad2a198b7a695655
    '@treeheap/data/source.py': 47b19a1e36df4e34cc88d9d777cb7c14f453ee1276e5be60a030fbe7ddc0cb93
    '@treeheap/data/splits.py': 31e08de3c9c2157d844a03486c96649eba2fb3573b99edada17c9536bd681260
    '@treeheap/data/table.py': 5d7ed6d3a193fde124307bc0d5b48eec7d093c5c635b0f2ca3eb48bf98e40a55
    '@treeheap/data/tokenizer.py': 2d08474499d8a92e5ec3de3886d0700ed66af175c4d3950fdad6142c5cdba645
    '@treeheap/graphs.py': 875232ef220e08c91ca630ebec15a4a993af368e8740fbc9cbb0547dde0b9ccf
    '@treeheap/nn/__init__.py': 20adbd90c57e3ace51297826d81cd09b63b0c0cb720189a310c0e4d289aa5f9e
    '@treeheap/nn/codec.py': d395754f3a17be68ecd504d880fdf8932b8afde54fb34cbf923f420f0ecdf26b
    '@treeheap/nn/layout.py': 13df780476ea113834a17894ccb1447fe17bf661f848706bb488f2a522fc3217
    '@treeheap/nn/loss.py': bc148f2f9f05e0bbd396ce6bdb7afb6067c8d4d5030c55d0ce530c0dc7e9729e
    '@treeheap/nn/reader.py': 2e65191a62d795e953e441cf6ad0ee53c5b8e8d7c6abd34f62f70bdf1f76c61e
    '@treeheap/nn/recurrence.py': f37f2837ac6247f480b6d322386e3b356bd62a2d6579ea125caf6b797551dc48
    '@treeheap/nn/translator.py': a7c00c49ae8a736b7a75d661df536e8b0b8b2b09d85808b3ea60e1ac083e5f00
    '@treeheap/optimiser.py': 58b0d4419684b6ff8ba23fd4cd0ecd0a5b74adb3b927675ed010a4a88d1243de
    '@treeheap/probes/__init__.py': e950f59b9d5f6a3ecc4a38efba5c0a6d0e607da0ca932883b9a2278f0aa64e44
    '@treeheap/probes/joint_floor.py': 0d666fb3b004a3ae8f7686c04b5e020b13121eaa8afd2d75dd5328a4c427b3d3
    '@treeheap/probes/stone_arms.py': 5b6a9f98531ac18381b98f5b05776b549ce04c45b6eb22d7fab79b383c45cbf8
    '@treeheap/runtime.py': c6a964853f39f2811dc63fc6d61b66dc76c6372553d21494f279fe0472471a7b
    '@treeheap/stages.py': 51e50663cafa365dd6388162364d8bd0d9581e506bd67aea0c45a171ecd83284
    '@treeheap/stone/__init__.py': 9f222924894e971c4ac7bef50601c58c0df62f961fc8ff18a7275bdd7aaf8e80
    '@treeheap/stone/batches.py': 3964b1f7c805e21945995469d41e7a1474581f03390b4e590a4e15f4edc81295
    '@treeheap/stone/evaluation.py': f5b70748bcc0d5cf201ace1e1bf2f8d6e63c64fcca4b0f21950063c3f9cc4330
    '@treeheap/stone/experiment.py': 56d8ec2bb9e8831b07c83e13e80c898340a3a969700da3b7b7ba1819a587c862
    '@treeheap/stone/fitting.py': bab719f72fb3bb14e04e3da76f1b6425e3226d51ee614be41c014aa715e76416
    '@treeheap/stone/interventions.py': 0c715d5fd8478e53544ad00e0d5e89c4dbc4f2761ad005b05c93749bdc54570a
    '@treeheap/stone/translation.py': 7ec9027962eda880747bc3f875ebf0c803cdcbc92872db7f6d6da1883a9bde32
    '@treeheap/training.py': 6b0e62727c1b94f945063a92edfdd80446b5576dbfd514c1771fdc5f3fa38d1c
  package_root: models
trials:
- seed: 0
  ending: finished
  exit_status: 0
  seconds: 151.038
  peak_memory_mb: 372.6
  metrics:
    unigram_nll: 5.506470227572102
    test_overlap: 0.0
    floor:
      parameters: 570945
      updates: 240
      valid_nll: 2.2203550771676976
      test_nll: 2.246826903078203
      perplexity: 9.457677841186523
      bleu: 22.267927734726054
      exact_match: 0.028692879914984058
      severe_repetition: 0.03719447396386823
      route_mass: [0.29309478402137756, 0.23787668347358704, 0.2344563752412796, 0.23457218706607819]
      source_shuffle_damage: 1.8490987243483081
      branch_gradient_share: 1.0
      level_gradient: [0.007439225446432829, 0.015963442623615265, 0.010657863691449165, 0.006480592302978039]
      detail_shuffle_damage: [0.0, 0.0791064371880199, 0.16461344807265688, 0.18043560212146437]
      encoder_gradient_share: 1.0
    native:
      parameters: 570945
      updates: 240
      valid_nll: 2.3093732677383594
      test_nll: 2.338248752079867
      perplexity: 10.363072395324707
      bleu: 19.064437220761743
      exact_match: 0.02763018065887354
      severe_repetition: 0.04144527098831031
      route_mass: [0.5377911925315857, 0.22481413185596466, 0.11799607425928116, 0.11939863115549088]
      source_shuffle_damage: 1.6975539898779815
    leaf:
      parameters: 570945
      updates: 240
      valid_nll: 2.282917073900105
      test_nll: 2.3151641794925126
      perplexity: 10.12658405303955
      bleu: 23.10244835643511
      exact_match: 0.05100956429330499
      severe_repetition: 0.018065887353878853
      route_mass: [0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 1.7176899178452576
    root:
      parameters: 570945
      updates: 240
      valid_nll: 2.433544517300735
      test_nll: 2.4642018077509706
      perplexity: 11.754095077514648
      bleu: 13.923639516607826
      exact_match: 0.01381509032943677
      severe_repetition: 0.06588735387885228
      route_mass: [1.0, 0.0, 0.0, 0.0]
      source_shuffle_damage: 1.5318819762201885
  labels:
  - synthetic data
  notes:
  - '2,159 of 32,000 tokenised pairs were dropped: 2,159 too long (over 16 English or 32 Chinese tokens).'
  - 'In leaf, 9,553 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  - 'In root, 14,161 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.branch.weight,
    decoder.reader.stop_hidden.weight, decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias,
    decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor: loss': [4, 7.108, 12, 5.357, 20, 4.955, 28, 4.757, 36, 4.633, 44, 4.509, 52, 4.471, 60, 4.259, 68, 4.158,
      76, 4.044, 84, 3.81, 92, 3.774, 100, 3.616, 108, 3.536, 116, 3.397, 124, 3.208, 132, 3.073, 140, 3.063, 148, 2.918,
      156, 2.817, 164, 2.747, 172, 2.718, 180, 2.686, 188, 2.581, 196, 2.552, 204, 2.546, 212, 2.371, 220, 2.39, 228,
      2.279, 236, 2.237, 240, 2.297]
    'native: loss': [4, 7.094, 12, 5.389, 20, 4.948, 28, 4.731, 36, 4.602, 44, 4.473, 52, 4.444, 60, 4.243, 68, 4.135,
      76, 4.013, 84, 3.798, 92, 3.755, 100, 3.612, 108, 3.528, 116, 3.414, 124, 3.256, 132, 3.106, 140, 3.115, 148, 2.966,
      156, 2.886, 164, 2.793, 172, 2.788, 180, 2.736, 188, 2.669, 196, 2.607, 204, 2.58, 212, 2.458, 220, 2.456, 228,
      2.365, 236, 2.316, 240, 2.391]
    'leaf: loss': [4, 7.148, 12, 5.381, 20, 4.963, 28, 4.778, 36, 4.655, 44, 4.533, 52, 4.501, 60, 4.304, 68, 4.206, 76,
      4.084, 84, 3.85, 92, 3.814, 100, 3.669, 108, 3.591, 116, 3.417, 124, 3.251, 132, 3.112, 140, 3.106, 148, 2.976,
      156, 2.897, 164, 2.811, 172, 2.754, 180, 2.748, 188, 2.63, 196, 2.611, 204, 2.555, 212, 2.402, 220, 2.462, 228,
      2.338, 236, 2.306, 240, 2.358]
    'root: loss': [4, 7.073, 12, 5.385, 20, 4.95, 28, 4.734, 36, 4.609, 44, 4.476, 52, 4.452, 60, 4.256, 68, 4.155, 76,
      4.041, 84, 3.823, 92, 3.779, 100, 3.638, 108, 3.557, 116, 3.441, 124, 3.289, 132, 3.147, 140, 3.134, 148, 3.024,
      156, 2.95, 164, 2.872, 172, 2.866, 180, 2.814, 188, 2.758, 196, 2.7, 204, 2.693, 212, 2.553, 220, 2.574, 228, 2.454,
      236, 2.462, 240, 2.499]
  files:
  - name: out/samples-floor.txt
    bytes: 1981
    sha256: f85d6f5095c5b3c49a011e30559bdff8c30f011b3529cbf449d0224c14864b1e
  - name: out/samples-leaf.txt
    bytes: 1939
    sha256: 2bf56838db6b09be07dcb2284c509b5f6ee7b9c6256255bae6a6475ab0ed0886
  - name: out/samples-native.txt
    bytes: 1981
    sha256: ce785a202f365ea9af1f13c8bfeb118c8d053e71c7da2f95135e3462294f658f
  - name: out/samples-root.txt
    bytes: 2308
    sha256: 4bbe22d8df382d7a3ea327defa42aa3774b135b783cb7dfe0d8ad8cb4f35ec71
- seed: 1
  ending: finished
  exit_status: 0
  seconds: 148.905
  peak_memory_mb: 369.2
  metrics:
    unigram_nll: 5.480875792967388
    test_overlap: 0.0
    floor:
      parameters: 570945
      updates: 240
      valid_nll: 2.146473337850306
      test_nll: 2.1592769917742123
      perplexity: 8.664870262145996
      bleu: 24.255887719378403
      exact_match: 0.02696871628910464
      severe_repetition: 0.020496224379719527
      route_mass: [0.346235454082489, 0.1335722953081131, 0.2028680443763733, 0.317324161529541]
      source_shuffle_damage: 1.9891223585920246
      branch_gradient_share: 1.0
      level_gradient: [0.008493229746818542, 0.017477309331297874, 0.012426787056028843, 0.010019873268902302]
      detail_shuffle_damage: [0.0, 0.10495350286303928, 0.1964653910155798, 0.1590648979769793]
      encoder_gradient_share: 1.0
    native:
      parameters: 570945
      updates: 240
      valid_nll: 2.1950363460096876
      test_nll: 2.2063554564876178
      perplexity: 9.082554817199707
      bleu: 23.154464614639178
      exact_match: 0.03344120819848975
      severe_repetition: 0.015102481121898598
      route_mass: [0.33319830894470215, 0.1494980752468109, 0.0971626341342926, 0.42014098167419434]
      source_shuffle_damage: 1.8651374113475176
    leaf:
      parameters: 570945
      updates: 240
      valid_nll: 2.2422906635624495
      test_nll: 2.274661013254273
      perplexity: 9.72462272644043
      bleu: 23.67581619517608
      exact_match: 0.034519956850053934
      severe_repetition: 0.015102481121898598
      route_mass: [0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 1.7502475184571558
    root:
      parameters: 570945
      updates: 240
      valid_nll: 2.3909489065563374
      test_nll: 2.405948663309499
      perplexity: 11.088944435119629
      bleu: 15.42990509873794
      exact_match: 0.014023732470334413
      severe_repetition: 0.03128371089536138
      route_mass: [1.0, 0.0, 0.0, 0.0]
      source_shuffle_damage: 1.5797488573276364
  labels:
  - synthetic data
  notes:
  - '2,155 of 32,000 tokenised pairs were dropped: 2,155 too long (over 16 English or 32 Chinese tokens).'
  - 'In leaf, 9,553 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  - 'In root, 14,161 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.branch.weight,
    decoder.reader.stop_hidden.weight, decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias,
    decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor: loss': [4, 7.077, 12, 5.343, 20, 4.969, 28, 4.753, 36, 4.75, 44, 4.521, 52, 4.455, 60, 4.328, 68, 4.183, 76,
      3.979, 84, 3.871, 92, 3.75, 100, 3.651, 108, 3.407, 116, 3.293, 124, 3.234, 132, 3.176, 140, 3.01, 148, 2.91, 156,
      2.901, 164, 2.704, 172, 2.708, 180, 2.697, 188, 2.533, 196, 2.486, 204, 2.453, 212, 2.466, 220, 2.323, 228, 2.341,
      236, 2.232, 240, 2.222]
    'native: loss': [4, 7.072, 12, 5.334, 20, 4.956, 28, 4.732, 36, 4.719, 44, 4.501, 52, 4.438, 60, 4.31, 68, 4.176,
      76, 3.968, 84, 3.84, 92, 3.733, 100, 3.641, 108, 3.391, 116, 3.307, 124, 3.248, 132, 3.203, 140, 3.058, 148, 2.973,
      156, 2.938, 164, 2.765, 172, 2.731, 180, 2.737, 188, 2.587, 196, 2.548, 204, 2.527, 212, 2.506, 220, 2.377, 228,
      2.424, 236, 2.276, 240, 2.254]
    'leaf: loss': [4, 7.09, 12, 5.365, 20, 4.989, 28, 4.777, 36, 4.789, 44, 4.566, 52, 4.523, 60, 4.427, 68, 4.291, 76,
      4.085, 84, 3.984, 92, 3.876, 100, 3.756, 108, 3.51, 116, 3.404, 124, 3.327, 132, 3.25, 140, 3.101, 148, 3.024, 156,
      3.009, 164, 2.81, 172, 2.771, 180, 2.776, 188, 2.634, 196, 2.612, 204, 2.56, 212, 2.589, 220, 2.438, 228, 2.46,
      236, 2.34, 240, 2.331]
    'root: loss': [4, 7.068, 12, 5.333, 20, 4.943, 28, 4.72, 36, 4.709, 44, 4.498, 52, 4.441, 60, 4.325, 68, 4.188, 76,
      4.004, 84, 3.893, 92, 3.782, 100, 3.7, 108, 3.477, 116, 3.386, 124, 3.332, 132, 3.274, 140, 3.122, 148, 3.054, 156,
      3.026, 164, 2.875, 172, 2.868, 180, 2.857, 188, 2.726, 196, 2.697, 204, 2.674, 212, 2.678, 220, 2.54, 228, 2.564,
      236, 2.43, 240, 2.442]
  files:
  - name: out/samples-floor.txt
    bytes: 1762
    sha256: 224400ff8bb19845a2f9de9d81dcfb6ac7dcaedce91b22ce0b37236faa870fb4
  - name: out/samples-leaf.txt
    bytes: 1750
    sha256: 590075f19694d63124322829a2e2c0ac0087f0b4bf3ae4cbf53be9dab9acaa54
  - name: out/samples-native.txt
    bytes: 1813
    sha256: 34e386a6bcb6f775f8292c346b92913d70900577d9b000bdc0f7f4d1ff723a43
  - name: out/samples-root.txt
    bytes: 1738
    sha256: f0f89739d5c7177ead3956cac3056630da87ada7b458ed706c330089edb3d2d5
- seed: 2
  ending: finished
  exit_status: 0
  seconds: 147.96
  peak_memory_mb: 370.0
  metrics:
    unigram_nll: 5.477871428135413
    test_overlap: 0.0
    floor:
      parameters: 570945
      updates: 240
      valid_nll: 2.251070064356152
      test_nll: 2.192107337268758
      perplexity: 8.954063415527344
      bleu: 21.066620833506114
      exact_match: 0.03858520900321544
      severe_repetition: 0.02465166130760986
      route_mass: [0.28962433338165283, 0.24531301856040955, 0.23273052275180817, 0.23233211040496826]
      source_shuffle_damage: 1.9493794345340687
      branch_gradient_share: 1.0
      level_gradient: [0.007766271475702524, 0.01653626188635826, 0.010990561917424202, 0.006764908321201801]
      detail_shuffle_damage: [0.0, 0.07937838424968424, 0.17111354382109623, 0.18733550033034607]
      encoder_gradient_share: 1.0
    native:
      parameters: 570945
      updates: 240
      valid_nll: 2.4323344423661277
      test_nll: 2.399517407790417
      perplexity: 11.01785659790039
      bleu: 15.843346803396377
      exact_match: 0.02465166130760986
      severe_repetition: 0.01607717041800643
      route_mass: [0.892401397228241, 0.0010937490733340383, 0.006155652925372124, 0.10034928470849991]
      source_shuffle_damage: 1.6231189137366426
    leaf:
      parameters: 570945
      updates: 240
      valid_nll: 2.3091944014447883
      test_nll: 2.251725338963576
      perplexity: 9.504120826721191
      bleu: 24.235982449225503
      exact_match: 0.05037513397642015
      severe_repetition: 0.021436227224008574
      route_mass: [0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 1.8389505594335285
    root:
      parameters: 570945
      updates: 240
      valid_nll: 2.470694614651416
      test_nll: 2.4278201033408022
      perplexity: 11.334149360656738
      bleu: 12.659049564042686
      exact_match: 0.015005359056806002
      severe_repetition: 0.020364415862808145
      route_mass: [1.0, 0.0, 0.0, 0.0]
      source_shuffle_damage: 1.5615477870418246
  labels:
  - synthetic data
  notes:
  - '2,181 of 32,000 tokenised pairs were dropped: 2,181 too long (over 16 English or 32 Chinese tokens).'
  - 'In leaf, 9,553 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  - 'In root, 14,161 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.branch.weight,
    decoder.reader.stop_hidden.weight, decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias,
    decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor: loss': [4, 7.227, 12, 5.38, 20, 4.953, 28, 4.699, 36, 4.613, 44, 4.527, 52, 4.455, 60, 4.331, 68, 4.127, 76,
      4.023, 84, 3.92, 92, 3.735, 100, 3.648, 108, 3.502, 116, 3.415, 124, 3.284, 132, 3.163, 140, 3.029, 148, 2.986,
      156, 2.816, 164, 2.788, 172, 2.724, 180, 2.652, 188, 2.563, 196, 2.444, 204, 2.451, 212, 2.351, 220, 2.324, 228,
      2.274, 236, 2.218, 240, 2.233]
    'native: loss': [4, 7.207, 12, 5.361, 20, 4.939, 28, 4.679, 36, 4.584, 44, 4.495, 52, 4.427, 60, 4.304, 68, 4.098,
      76, 3.986, 84, 3.884, 92, 3.7, 100, 3.657, 108, 3.498, 116, 3.405, 124, 3.295, 132, 3.198, 140, 3.061, 148, 3.034,
      156, 2.893, 164, 2.874, 172, 2.821, 180, 2.754, 188, 2.716, 196, 2.565, 204, 2.598, 212, 2.481, 220, 2.452, 228,
      2.427, 236, 2.362, 240, 2.375]
    'leaf: loss': [4, 7.267, 12, 5.418, 20, 4.983, 28, 4.712, 36, 4.62, 44, 4.539, 52, 4.479, 60, 4.358, 68, 4.14, 76,
      4.051, 84, 3.939, 92, 3.756, 100, 3.667, 108, 3.517, 116, 3.471, 124, 3.317, 132, 3.205, 140, 3.036, 148, 3.028,
      156, 2.821, 164, 2.816, 172, 2.749, 180, 2.685, 188, 2.613, 196, 2.489, 204, 2.513, 212, 2.386, 220, 2.338, 228,
      2.312, 236, 2.264, 240, 2.291]
    'root: loss': [4, 7.184, 12, 5.362, 20, 4.932, 28, 4.674, 36, 4.58, 44, 4.492, 52, 4.424, 60, 4.31, 68, 4.113, 76,
      4.003, 84, 3.905, 92, 3.737, 100, 3.669, 108, 3.527, 116, 3.455, 124, 3.354, 132, 3.238, 140, 3.127, 148, 3.082,
      156, 2.943, 164, 2.922, 172, 2.859, 180, 2.805, 188, 2.736, 196, 2.622, 204, 2.654, 212, 2.535, 220, 2.496, 228,
      2.501, 236, 2.385, 240, 2.425]
  files:
  - name: out/samples-floor.txt
    bytes: 1721
    sha256: dabd4b4348b5a2a97431453b5321ee2de55f996cb066b4760f2212029cbd9448
  - name: out/samples-leaf.txt
    bytes: 1721
    sha256: ab7632556b34545658b82a059087c98df1111fafe4429402f0e4a72071f1feea
  - name: out/samples-native.txt
    bytes: 1760
    sha256: 34681dd1d6c38307d9611760f2e3abf7bb5ce014e412f27a10d7e409ce23384a
  - name: out/samples-root.txt
    bytes: 1775
    sha256: b9211274435759fab3c35806fec00e0b53f640507ee0bbcb57c7504333464799
- seed: 3
  ending: finished
  exit_status: 0
  seconds: 151.423
  peak_memory_mb: 398.2
  metrics:
    unigram_nll: 5.5029452457449
    test_overlap: 0.0
    floor:
      parameters: 570945
      updates: 240
      valid_nll: 2.2025411602600338
      test_nll: 2.2498051181780596
      perplexity: 9.48588752746582
      bleu: 22.785136037429133
      exact_match: 0.05666316894018888
      severe_repetition: 0.014690451206715634
      route_mass: [0.1532859057188034, 0.3224292993545532, 0.24693728983402252, 0.27734753489494324]
      source_shuffle_damage: 1.8909266899807058
      branch_gradient_share: 1.0
      level_gradient: [0.004159943666309118, 0.01910526491701603, 0.012446868233382702, 0.008342561312019825]
      detail_shuffle_damage: [0.0, 0.0966191772326348, 0.20321996451212776, 0.21341239146912905]
      encoder_gradient_share: 1.0
    native:
      parameters: 570945
      updates: 240
      valid_nll: 2.4039577003250425
      test_nll: 2.449416861907387
      perplexity: 11.581591606140137
      bleu: 13.688543899248069
      exact_match: 0.023084994753410283
      severe_repetition: 0.05246589716684155
      route_mass: [0.9999856948852539, 1.3584124644694384e-05, 6.834568466729252e-07, 6.723611534198426e-08]
      source_shuffle_damage: 1.5826832965821391
    leaf:
      parameters: 570945
      updates: 240
      valid_nll: 2.271657716223855
      test_nll: 2.319421427094818
      perplexity: 10.16978931427002
      bleu: 23.33676730378309
      exact_match: 0.0472193074501574
      severe_repetition: 0.024134312696747113
      route_mass: [0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 1.8008893501929442
    root:
      parameters: 570945
      updates: 240
      valid_nll: 2.403510767029395
      test_nll: 2.4542983823732083
      perplexity: 11.638266563415527
      bleu: 13.870790133507464
      exact_match: 0.022035676810073453
      severe_repetition: 0.06400839454354669
      route_mass: [1.0, 0.0, 0.0, 0.0]
      source_shuffle_damage: 1.5809246227260196
  labels:
  - synthetic data
  notes:
  - '2,179 of 32,000 tokenised pairs were dropped: 2,179 too long (over 16 English or 32 Chinese tokens).'
  - 'In leaf, 9,553 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  - 'In root, 14,161 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.branch.weight,
    decoder.reader.stop_hidden.weight, decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias,
    decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor: loss': [4, 7.068, 12, 5.352, 20, 4.958, 28, 4.782, 36, 4.704, 44, 4.564, 52, 4.469, 60, 4.364, 68, 4.169,
      76, 4.018, 84, 3.931, 92, 3.789, 100, 3.632, 108, 3.446, 116, 3.311, 124, 3.175, 132, 3.131, 140, 3.012, 148, 2.897,
      156, 2.815, 164, 2.789, 172, 2.675, 180, 2.538, 188, 2.548, 196, 2.499, 204, 2.48, 212, 2.333, 220, 2.449, 228,
      2.225, 236, 2.251, 240, 2.203]
    'native: loss': [4, 7.059, 12, 5.357, 20, 4.944, 28, 4.756, 36, 4.669, 44, 4.527, 52, 4.444, 60, 4.342, 68, 4.165,
      76, 4.005, 84, 3.924, 92, 3.791, 100, 3.658, 108, 3.489, 116, 3.384, 124, 3.228, 132, 3.196, 140, 3.087, 148, 2.999,
      156, 2.935, 164, 2.889, 172, 2.807, 180, 2.709, 188, 2.682, 196, 2.639, 204, 2.609, 212, 2.505, 220, 2.575, 228,
      2.401, 236, 2.442, 240, 2.411]
    'leaf: loss': [4, 7.098, 12, 5.354, 20, 4.984, 28, 4.811, 36, 4.731, 44, 4.594, 52, 4.508, 60, 4.41, 68, 4.231, 76,
      4.071, 84, 3.975, 92, 3.837, 100, 3.683, 108, 3.502, 116, 3.354, 124, 3.242, 132, 3.135, 140, 3.068, 148, 2.943,
      156, 2.873, 164, 2.845, 172, 2.705, 180, 2.577, 188, 2.585, 196, 2.551, 204, 2.522, 212, 2.405, 220, 2.523, 228,
      2.315, 236, 2.324, 240, 2.218]
    'root: loss': [4, 7.055, 12, 5.362, 20, 4.946, 28, 4.759, 36, 4.671, 44, 4.529, 52, 4.445, 60, 4.344, 68, 4.168, 76,
      4.004, 84, 3.929, 92, 3.792, 100, 3.655, 108, 3.489, 116, 3.388, 124, 3.23, 132, 3.198, 140, 3.094, 148, 3.009,
      156, 2.936, 164, 2.894, 172, 2.809, 180, 2.716, 188, 2.687, 196, 2.655, 204, 2.618, 212, 2.517, 220, 2.583, 228,
      2.412, 236, 2.439, 240, 2.414]
  files:
  - name: out/samples-floor.txt
    bytes: 1880
    sha256: ffd2dfd5625282d28a88d399b841d4d86de68a9bdb1e956f26b223806e46c2f0
  - name: out/samples-leaf.txt
    bytes: 1916
    sha256: 5ce8af2ef847555ce7e64c97b69fca2a39d28bbe5552469d7b649aa41fa63310
  - name: out/samples-native.txt
    bytes: 1847
    sha256: 242b1f9c0d0bfc889641f9e5224c17ea82642023108d152e3653730ce7bba876
  - name: out/samples-root.txt
    bytes: 1880
    sha256: 2102c3bef3967c910d8a8138f955ba0695a251e46381aac46c40af6aa7a5eeac
- seed: 4
  ending: finished
  exit_status: 0
  seconds: 151.37
  peak_memory_mb: 388.3
  metrics:
    unigram_nll: 5.51492330645049
    test_overlap: 0.0
    floor:
      parameters: 570945
      updates: 240
      valid_nll: 2.253734598214286
      test_nll: 2.312981428561484
      perplexity: 10.104504585266113
      bleu: 19.806064218912756
      exact_match: 0.03329752953813104
      severe_repetition: 0.04296455424274973
      route_mass: [0.28795096278190613, 0.2448909878730774, 0.23357141017913818, 0.2335866093635559]
      source_shuffle_damage: 1.7798788096597233
      branch_gradient_share: 1.0
      level_gradient: [0.007030928041785955, 0.01728660985827446, 0.010465984232723713, 0.006865859962999821]
      detail_shuffle_damage: [0.0, 0.07602220358097567, 0.1596010734573401, 0.15301966438794823]
      encoder_gradient_share: 1.0
    native:
      parameters: 570945
      updates: 240
      valid_nll: 2.4519609375
      test_nll: 2.5023399211962576
      perplexity: 12.21103286743164
      bleu: 13.021562660290723
      exact_match: 0.015037593984962405
      severe_repetition: 0.0644468313641246
      route_mass: [0.999995231628418, 4.798371719516581e-06, 3.3111600572510724e-08, 7.319947314954334e-08]
      source_shuffle_damage: 1.4873318807083984
    leaf:
      parameters: 570945
      updates: 240
      valid_nll: 2.345555357142857
      test_nll: 2.4116703678436178
      perplexity: 11.152575492858887
      bleu: 20.05015252450121
      exact_match: 0.03544575725026853
      severe_repetition: 0.027926960257787327
      route_mass: [0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 1.6435231433782578
    root:
      parameters: 570945
      updates: 240
      valid_nll: 2.465495089285714
      test_nll: 2.515683084693139
      perplexity: 12.375060081481934
      bleu: 12.734827218729533
      exact_match: 0.013963480128893663
      severe_repetition: 0.06552094522019335
      route_mass: [1.0, 0.0, 0.0, 0.0]
      source_shuffle_damage: 1.470706823276342
  labels:
  - synthetic data
  notes:
  - '2,192 of 32,000 tokenised pairs were dropped: 2,192 too long (over 16 English or 32 Chinese tokens).'
  - 'In leaf, 9,553 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  - 'In root, 14,161 of 570,945 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.branch.weight,
    decoder.reader.stop_hidden.weight, decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias,
    decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor: loss': [4, 7.107, 12, 5.318, 20, 5.03, 28, 4.817, 36, 4.723, 44, 4.611, 52, 4.484, 60, 4.336, 68, 4.251, 76,
      4.134, 84, 4.005, 92, 3.821, 100, 3.705, 108, 3.54, 116, 3.393, 124, 3.354, 132, 3.197, 140, 3.105, 148, 3.054,
      156, 2.887, 164, 2.834, 172, 2.801, 180, 2.682, 188, 2.546, 196, 2.572, 204, 2.478, 212, 2.461, 220, 2.355, 228,
      2.324, 236, 2.281, 240, 2.336]
    'native: loss': [4, 7.101, 12, 5.322, 20, 5.016, 28, 4.798, 36, 4.687, 44, 4.577, 52, 4.463, 60, 4.315, 68, 4.236,
      76, 4.104, 84, 4.001, 92, 3.808, 100, 3.726, 108, 3.556, 116, 3.427, 124, 3.41, 132, 3.275, 140, 3.179, 148, 3.132,
      156, 3.002, 164, 2.965, 172, 2.943, 180, 2.823, 188, 2.708, 196, 2.719, 204, 2.661, 212, 2.639, 220, 2.531, 228,
      2.497, 236, 2.469, 240, 2.489]
    'leaf: loss': [4, 7.118, 12, 5.321, 20, 5.056, 28, 4.847, 36, 4.747, 44, 4.641, 52, 4.539, 60, 4.41, 68, 4.328, 76,
      4.229, 84, 4.108, 92, 3.928, 100, 3.817, 108, 3.645, 116, 3.5, 124, 3.455, 132, 3.301, 140, 3.206, 148, 3.119, 156,
      2.944, 164, 2.915, 172, 2.851, 180, 2.735, 188, 2.63, 196, 2.617, 204, 2.58, 212, 2.543, 220, 2.458, 228, 2.419,
      236, 2.329, 240, 2.446]
    'root: loss': [4, 7.096, 12, 5.316, 20, 5.015, 28, 4.793, 36, 4.683, 44, 4.574, 52, 4.464, 60, 4.32, 68, 4.24, 76,
      4.114, 84, 4.008, 92, 3.815, 100, 3.728, 108, 3.566, 116, 3.434, 124, 3.421, 132, 3.277, 140, 3.175, 148, 3.143,
      156, 3.002, 164, 2.962, 172, 2.954, 180, 2.827, 188, 2.716, 196, 2.713, 204, 2.658, 212, 2.653, 220, 2.531, 228,
      2.503, 236, 2.48, 240, 2.51]
  files:
  - name: out/samples-floor.txt
    bytes: 1997
    sha256: aef4fb56cb130b5efb17493ae1dfb4fd45d931eb1bbed047fe2a9c0c6838cc09
  - name: out/samples-leaf.txt
    bytes: 1664
    sha256: 46762c607fd5a67b8434a0e3f7541be8a5cde3cd0aa1f91840423a857b80682a
  - name: out/samples-native.txt
    bytes: 1751
    sha256: 280bf60272928464fc7e7e02bfecad2c273573c53b4b1ec954dde69250907fe3
  - name: out/samples-root.txt
    bytes: 1745
    sha256: aeb63e953db7d7ffa06013a9198f0b91c1d1a835d44b660be78df7852679f842
earlier: [20270102T112017167-e5aa213b, 20270102T115323026-ce3e8700]
files:
  README.md: f0b4b7dd58e03f7413af21d65c31fa5b48d7a6cfa28cdc613165fdb07ebb89a7
  exploration_tree.yaml: fb6ff34c5692d9a871e98d59f553132239cb820f00ca1d85e6deee0d5adda06b
  plot-curves.svg: 4eb8af87b4e0125d4fcb47db71dbe394a89b428c221eadc2fe9b3e978d1e7dec
  plot-levels.svg: 6432eba840fb5df84bf852dbcbcbb31318847a202c272f5858d26cf3d1c378d6
  plot-margins.svg: d4ed4e4bc96f6afd2496149edec33ce051037f50f640194716196c0915007cfa
seal: d200f2088fd868958bf183086e70e746714125cb25cec6cafda3e5db0345b521
