format: 1
id: 20270102T113646253-44595160
kind: run
ara: 0.1.0
commit: 60421ebc8f32c805b8b06ab4d43f18099991eaae
setting:
  name: tatoeba-cmn-eng.tsv
  key: 58db2e90e94ff645
  inputs: [data]
goalposts: b04bebc4f5b08b62c957d6b30fd021c7e963c889e74b24909e812fcb5e0035e4
seeds: [0, 1, 2]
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
  status: inconclusive
  qualifiers: [pilot]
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
  - name: matches_native
    check: floor.test_nll <= native.test_nll + 0.10
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 2.5898112780942117
      bound: 2.74069435357656
      margin: 0.1508830754823483
    - seed: 1
      holds: true
      value: 2.491290486653646
      bound: 2.5903755696614583
      margin: 0.0990850830078122
    - seed: 2
      holds: true
      value: 2.5246187975222862
      bound: 2.621579214735186
      margin: 0.0969604172128998
  - name: matches_leaf
    check: floor.test_nll <= leaf.test_nll + 0.10
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 2.5898112780942117
      bound: 2.8051575007697047
      margin: 0.2153462226754929
    - seed: 1
      holds: true
      value: 2.491290486653646
      bound: 2.7167671712239585
      margin: 0.2254766845703124
    - seed: 2
      holds: true
      value: 2.5246187975222862
      bound: 2.72599079870215
      margin: 0.2013720011798638
  - name: detail_shuffle_damage
    check: max(floor.detail_shuffle_damage) >= 0.10
    outcome: undecided
    seeds:
    - seed: 0
      holds: false
      value: 0.037131824712643535
      bound: 0.1
      margin: -0.06286817528735647
    - seed: 1
      holds: true
      value: 0.22315022786458316
      bound: 0.1
      margin: 0.12315022786458316
    - seed: 2
      holds: true
      value: 0.23899326494493955
      bound: 0.1
      margin: 0.13899326494493955
  - name: encoder_frozen
    check: floor.encoder_sha256 == pretrained.encoder_sha256 and native.encoder_sha256 == pretrained.encoder_sha256 and
      leaf.encoder_sha256 == pretrained.encoder_sha256
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
    - seed: 1
      holds: true
    - seed: 2
      holds: true
  - name: floor_holds
    check: min(floor.route_mass) >= 0.019
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 0.09675761312246323
      bound: 0.019
      margin: 0.07775761312246322
    - seed: 1
      holds: true
      value: 0.1445121318101883
      bound: 0.019
      margin: 0.1255121318101883
    - seed: 2
      holds: true
      value: 0.16233401000499725
      bound: 0.019
      margin: 0.14333401000499724
  - name: sizes_match
    check: floor.parameters == native.parameters and floor.parameters == leaf.parameters
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
    - seed: 1
      holds: true
    - seed: 2
      holds: true
  - name: learnt
    check: min(floor.test_nll, native.test_nll, leaf.test_nll) < unigram_nll
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 2.5898112780942117
      bound: 5.589574854557933
      margin: 2.9997635764637214
    - seed: 1
      holds: true
      value: 2.4903755696614582
      bound: 5.601853942871093
      margin: 3.1114783732096347
    - seed: 2
      holds: true
      value: 2.521579214735186
      bound: 5.581225009832197
      margin: 3.059645795097011
  - name: reads_source
    check: max(floor.source_shuffle_damage, native.source_shuffle_damage, leaf.source_shuffle_damage) >= 0.10
    validity: true
    outcome: pass
    seeds:
    - seed: 0
      holds: true
      value: 2.531771154043514
      bound: 0.1
      margin: 2.431771154043514
    - seed: 1
      holds: true
      value: 2.735662434895833
      bound: 0.1
      margin: 2.635662434895833
    - seed: 2
      holds: true
      value: 2.7111849436287363
      bound: 0.1
      margin: 2.611184943628736
claim:
  id: S3-STONE1-C06
  title: A depth floor keeps a frozen tree in use
  statement: With the encoder frozen, a decoder that weighs the levels itself, but leaves at least 0.02 of the mass at
    each, keeps a gradient in its branch kernel, depends on the details, and translates about as well as one that stops
    freely and one that is forced to the deepest visible level.
  falsified_if: Its branch kernel lacks a gradient in 1% of the updates or more, it ends more than 0.10 test NLL behind
    either of the others, or shuffling no level's details costs it 0.10.
  scope:
    in:
    - English to Chinese, with a GRU decoder on a lifting-codec heap
    - an encoder that was trained with free stopping and then frozen, so the native arm has a head start
    out:
    - freely learned depth; the level scores pass through tanh, so no level gets over about 7.4 times another's mass
    - that the floor is needed, which it is only where free stopping collapses onto the root
    - training the encoder under the floor
  depends_on: [S3-STONE1-C05]
  run:
    probe: treeheap.probes.depth_floor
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
      arm_steps: 400
      generated_scale: 0.3
      max_epochs: 4
      precision: auto
    inputs:
      data: null
    siblings: [en, zh]
    seeds: [0, 1, 2]
    labels: [pilot]
  gates:
    branch_gradient:
      check: floor.branch_gradient_share > 0.99
    matches_native:
      check: floor.test_nll <= native.test_nll + 0.10
    matches_leaf:
      check: floor.test_nll <= leaf.test_nll + 0.10
    detail_shuffle_damage:
      check: max(floor.detail_shuffle_damage) >= 0.10
  validity:
    encoder_frozen:
      check: floor.encoder_sha256 == pretrained.encoder_sha256 and native.encoder_sha256 == pretrained.encoder_sha256
        and leaf.encoder_sha256 == pretrained.encoder_sha256
    floor_holds:
      check: min(floor.route_mass) >= 0.019
    sizes_match:
      check: floor.parameters == native.parameters and floor.parameters == leaf.parameters
    learnt:
      check: min(floor.test_nll, native.test_nll, leaf.test_nll) < unigram_nll
    reads_source:
      check: max(floor.source_shuffle_damage, native.source_shuffle_damage, leaf.source_shuffle_damage) >= 0.10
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
        arm_steps: 15625
        generated_scale: 1
        max_epochs: 1000
      labels: []
      jobs: 1
  reported:
    source: SameTime project (Houming818), the step after the STONE-1 report
    metrics:
      floor.test_nll: 3.4117
experiment:
  hash: 1c51f44f03a248f65181de51a45f5b8aeaa01c811f526015fd403b6b27b73748
  probe: treeheap.probes.depth_floor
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
    arm_steps: 400
    generated_scale: 0.3
    max_epochs: 4
    precision: auto
  inputs:
    data:
      path: tatoeba-cmn-eng.tsv
      sha256: 9da1af87e3e61650aa38595e60baef3a4e3a18ed239a7ef4a764c0a87c7ddeff
      outside: true
  sources:
    '@treeheap/__init__.py': 9cbf63ecf30482f2ee43ff121696745c7982cf6f8306a9109cf24a54b17c9647
    '@treeheap/checkpoints.py': 127a0a9c13132eb8c7f39da42a684e7b42a0fa9188ed7be0a6551af297d6c525
    '@treeheap/data/__init__.py': 5ab783398421d1cfe095d43df44791537a77fdef9a7abc11d6ea0860f6dc6472
    '@treeheap/data/files.py': 15995f84288fe2e44fd9568164c01317a74001def10dc8b29445aa418f9ffa70
    '@treeheap/data/grammar.py': 1c29a0ef291f086005fc715f3c957cabf8730a8c3907c012161844202b4340fa
    '@treeheap/data/lexicon.py': 74d1b42830d41db178bfc962980b3fa4d45f325a09f3fcc8dd0a425ba90e18a9
    '@treeheap/data/pairs.py': 7f42d5be6714c104df5ae0b2526710f410548d701e9d352cf578cecacdb754a8
    '@treeheap/data/reader.py': 41b81c3cf7cf30e061e311baf3b1a3f9fffeac745615a5d27fe2d0d01224a3a2
    '@treeheap/data/source.py': 47b19a1e36df4e34cc88d9d777cb7c14f453ee1276e5be60a030fbe7ddc0cb93
    '@treeheap/data/splits.py': 31e08de3c9c2157d844a03486c96649eba2fb3573b99edada17c9536bd681260
    '@treeheap/data/tokenizer.py': 54479edd4de7eb909f8b6d4cbadaa9d763f2a6f5909e83b164e1993507d8ef67
    '@treeheap/graphs.py': 875232ef220e08c91ca630ebec15a4a993af368e8740fbc9cbb0547dde0b9ccf
    '@treeheap/nn/__init__.py': 20adbd90c57e3ace51297826d81cd09b63b0c0cb720189a310c0e4d289aa5f9e
    '@treeheap/nn/codec.py': d395754f3a17be68ecd504d880fdf8932b8afde54fb34cbf923f420f0ecdf26b
    '@treeheap/nn/layout.py': 13df780476ea113834a17894ccb1447fe17bf661f848706bb488f2a522fc3217
    '@treeheap/nn/loss.py': 54522fb27a0b1b4dc20aaeba6d3e56af2f0fde09f3a011aa475049e904d51805
    '@treeheap/nn/reader.py': 2e65191a62d795e953e441cf6ad0ee53c5b8e8d7c6abd34f62f70bdf1f76c61e
    '@treeheap/nn/recurrence.py': f37f2837ac6247f480b6d322386e3b356bd62a2d6579ea125caf6b797551dc48
    '@treeheap/nn/translator.py': a7c00c49ae8a736b7a75d661df536e8b0b8b2b09d85808b3ea60e1ac083e5f00
    '@treeheap/optimiser.py': 58b0d4419684b6ff8ba23fd4cd0ecd0a5b74adb3b927675ed010a4a88d1243de
    '@treeheap/probes/__init__.py': e950f59b9d5f6a3ecc4a38efba5c0a6d0e607da0ca932883b9a2278f0aa64e44
    '@treeheap/probes/depth_floor.py': e756d5aa3047bebde09a58b3034bab0d71da2cd86bc1faed0b56f33b2d1aead0
    '@treeheap/probes/stone_arms.py': 84d08e6de5f06a4e7be8c047f72032a8356e974d5802f2991b6ef7c5f87d3c7a
    '@treeheap/runtime.py': 3847d40a74e94bb90cac50b06758af9fb8955e674b1b002c9c62342ffc5cea98
    '@treeheap/stages.py': d25d6ef41f6adfcc14e3711fb2fef33273a78ebd19b24726e8fedfe8b13f6d38
    '@treeheap/stone/__init__.py': 9f222924894e971c4ac7bef50601c58c0df62f961fc8ff18a7275bdd7aaf8e80
    '@treeheap/stone/batches.py': 9f5d2546d1c9b18e56d4ef30bb777c3c85d5f1316b1033bf21483742be3658eb
    '@treeheap/stone/evaluation.py': f5b70748bcc0d5cf201ace1e1bf2f8d6e63c64fcca4b0f21950063c3f9cc4330
    '@treeheap/stone/experiment.py': 48a070d89cd9c368aba808947dfc178fd715249d043049cc64105887d7c1012f
    '@treeheap/stone/fitting.py': bab719f72fb3bb14e04e3da76f1b6425e3226d51ee614be41c014aa715e76416
    '@treeheap/stone/interventions.py': 0c715d5fd8478e53544ad00e0d5e89c4dbc4f2761ad005b05c93749bdc54570a
    '@treeheap/stone/translation.py': 7ec9027962eda880747bc3f875ebf0c803cdcbc92872db7f6d6da1883a9bde32
    '@treeheap/training.py': 6b0e62727c1b94f945063a92edfdd80446b5576dbfd514c1771fdc5f3fa38d1c
  package_root: models
trials:
- seed: 0
  ending: finished
  exit_status: 0
  seconds: 89.266
  peak_memory_mb: 413.3
  metrics:
    unigram_nll: 5.589574854557933
    test_overlap: 0.0
    pretrained:
      encoder_sha256: e7121edd2fc7f139d1957bfa371ede9aa8de82457e93a94bfac53bc7ce9aad77
    floor:
      parameters: 570993
      updates: 400
      valid_nll: 2.6014048991354466
      test_nll: 2.5898112780942117
      perplexity: 13.32725715637207
      bleu: 14.72562407637876
      exact_match: 0.02902902902902903
      severe_repetition: 0.007007007007007007
      route_mass: [0.5871649980545044, 0.12255851924419403, 0.09675798565149307, 0.09676078706979752, 0.09675761312246323]
      source_shuffle_damage: 2.531771154043514
      encoder_sha256: e7121edd2fc7f139d1957bfa371ede9aa8de82457e93a94bfac53bc7ce9aad77
      branch_gradient_share: 1.0
      level_gradient: [0.028051994740962982, 0.007317509967833757, 0.007075928151607513, 0.00473511777818203, 0.002997384173795581]
      detail_shuffle_damage: [0.0, 0.00414658219160513, 0.02352649707512322, 0.037131824712643535, 0.01482242277298873]
    native:
      parameters: 570993
      updates: 400
      valid_nll: 2.654858328079971
      test_nll: 2.64069435357656
      perplexity: 14.022937774658203
      bleu: 13.244225250221936
      exact_match: 0.023023023023023025
      severe_repetition: 0.009009009009009009
      route_mass: [1.0, 7.829529667831292e-13, 1.716782098426517e-13, 1.6862572671744527e-14, 4.690181518174092e-15]
      source_shuffle_damage: 2.50996606886289
      encoder_sha256: e7121edd2fc7f139d1957bfa371ede9aa8de82457e93a94bfac53bc7ce9aad77
    leaf:
      parameters: 570993
      updates: 400
      valid_nll: 2.7105879235925276
      test_nll: 2.7051575007697046
      perplexity: 14.956672668457031
      bleu: 11.63762358535025
      exact_match: 0.015015015015015015
      severe_repetition: 0.01001001001001001
      route_mass: [0.0, 0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 1.9278221694119457
      encoder_sha256: e7121edd2fc7f139d1957bfa371ede9aa8de82457e93a94bfac53bc7ce9aad77
  notes:
  - '100 of 29,155 rows were dropped: 100 repeated.'
  - The corpus has 29,055 usable pairs, so training, validation and test get 27,055 / 1,000 / 1,000 in place of 30,000
    / 1,000 / 1,000.
  - '70 of 29,055 tokenised pairs were dropped: 70 too long (over 32 English or 64 Chinese tokens).'
  - The stage pretrain was reused from the cache.
  - 'In leaf arm, 9,601 of 570,993 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor arm: loss': [8, 2.18, 24, 2.157, 40, 2.156, 56, 2.203, 72, 2.15, 88, 2.14, 104, 2.104, 120, 2.091, 136, 2.151,
      152, 2.102, 168, 2.119, 184, 2.045, 200, 2.183, 216, 2.174, 232, 2.176, 248, 2.122, 264, 2.179, 280, 2.096, 296,
      2.125, 312, 2.114, 328, 2.171, 344, 2.24, 360, 2.206, 376, 2.143, 392, 2.176, 400, 2.151]
    'native arm: loss': [8, 2.025, 24, 2.15, 40, 2.156, 56, 2.215, 72, 2.159, 88, 2.155, 104, 2.115, 120, 2.106, 136,
      2.168, 152, 2.122, 168, 2.148, 184, 2.063, 200, 2.206, 216, 2.197, 232, 2.201, 248, 2.149, 264, 2.207, 280, 2.127,
      296, 2.152, 312, 2.147, 328, 2.191, 344, 2.269, 360, 2.238, 376, 2.171, 392, 2.219, 400, 2.173]
    'leaf arm: loss': [8, 2.83, 24, 2.5, 40, 2.466, 56, 2.483, 72, 2.435, 88, 2.397, 104, 2.345, 120, 2.331, 136, 2.378,
      152, 2.334, 168, 2.354, 184, 2.261, 200, 2.392, 216, 2.382, 232, 2.381, 248, 2.331, 264, 2.396, 280, 2.307, 296,
      2.335, 312, 2.288, 328, 2.374, 344, 2.432, 360, 2.398, 376, 2.348, 392, 2.358, 400, 2.351]
  files:
  - name: out/samples-floor.txt
    bytes: 1440
    sha256: 39a74fffc672a2c9af82bb2241527cb7dec2b8f881a6c351b5467e2cda8f3e65
  - name: out/samples-leaf.txt
    bytes: 1393
    sha256: fb5321bf2de14c4265d0b109f915174d32e524bc413d175e83b3d59a75a069eb
  - name: out/samples-native.txt
    bytes: 1453
    sha256: 0e45fffe27a1c088c78b1343c2590efa6efdb23ead69921ee6683626f14c118a
- seed: 1
  ending: finished
  exit_status: 0
  seconds: 87.832
  peak_memory_mb: 407.5
  metrics:
    unigram_nll: 5.601853942871093
    test_overlap: 0.0
    pretrained:
      encoder_sha256: c38e0220485bbe01f3d2171afcb18ab71b1372c66d40a4aeebd32d6ffb8ffacc
    floor:
      parameters: 570993
      updates: 400
      valid_nll: 2.4494987746073438
      test_nll: 2.491290486653646
      perplexity: 12.076851844787598
      bleu: 15.703086012888777
      exact_match: 0.02404809619238477
      severe_repetition: 0.00501002004008016
      route_mass: [0.21520642936229706, 0.24692751467227936, 0.1445121318101883, 0.18896092474460602, 0.20439298450946808]
      source_shuffle_damage: 2.702599487304687
      encoder_sha256: c38e0220485bbe01f3d2171afcb18ab71b1372c66d40a4aeebd32d6ffb8ffacc
      branch_gradient_share: 1.0
      level_gradient: [0.01117747277021408, 0.01668081432580948, 0.01882699690759182, 0.01306795235723257, 0.008813686668872833]
      detail_shuffle_damage: [0.0, 0.038919474283853894, 0.1478782145182289, 0.22315022786458316, 0.06380432128906222]
    native:
      parameters: 570993
      updates: 400
      valid_nll: 2.443472131022498
      test_nll: 2.4903755696614582
      perplexity: 12.06580638885498
      bleu: 15.544466700368632
      exact_match: 0.022044088176352707
      severe_repetition: 0.00501002004008016
      route_mass: [0.28983721137046814, 0.2157779186964035, 0.11752533167600632, 0.19114558398723602, 0.1857139766216278]
      source_shuffle_damage: 2.735662434895833
      encoder_sha256: c38e0220485bbe01f3d2171afcb18ab71b1372c66d40a4aeebd32d6ffb8ffacc
    leaf:
      parameters: 570993
      updates: 400
      valid_nll: 2.574453382017404
      test_nll: 2.6167671712239584
      perplexity: 13.691390037536621
      bleu: 13.029595181192084
      exact_match: 0.01603206412825651
      severe_repetition: 0.006012024048096192
      route_mass: [0.0, 0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 2.0741223144531253
      encoder_sha256: c38e0220485bbe01f3d2171afcb18ab71b1372c66d40a4aeebd32d6ffb8ffacc
  notes:
  - '100 of 29,155 rows were dropped: 100 repeated.'
  - The corpus has 29,055 usable pairs, so training, validation and test get 27,055 / 1,000 / 1,000 in place of 30,000
    / 1,000 / 1,000.
  - '73 of 29,055 tokenised pairs were dropped: 73 too long (over 32 English or 64 Chinese tokens).'
  - The stage pretrain was reused from the cache.
  - 'In leaf arm, 9,601 of 570,993 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor arm: loss': [8, 1.891, 24, 2.05, 40, 2.057, 56, 2.048, 72, 1.953, 88, 1.94, 104, 1.97, 120, 1.983, 136, 1.981,
      152, 2.12, 168, 2.031, 184, 2.086, 200, 1.997, 216, 1.953, 232, 2.049, 248, 1.97, 264, 2.122, 280, 2.015, 296, 2.064,
      312, 2.117, 328, 2.09, 344, 2.038, 360, 2.097, 376, 2.099, 392, 2.086, 400, 2.074]
    'native arm: loss': [8, 1.859, 24, 2.032, 40, 2.046, 56, 2.039, 72, 1.939, 88, 1.931, 104, 1.964, 120, 1.975, 136,
      1.971, 152, 2.105, 168, 2.024, 184, 2.08, 200, 1.987, 216, 1.946, 232, 2.041, 248, 1.965, 264, 2.106, 280, 2.008,
      296, 2.062, 312, 2.115, 328, 2.083, 344, 2.037, 360, 2.092, 376, 2.092, 392, 2.083, 400, 2.066]
    'leaf arm: loss': [8, 2.461, 24, 2.464, 40, 2.384, 56, 2.347, 72, 2.248, 88, 2.21, 104, 2.221, 120, 2.255, 136, 2.243,
      152, 2.363, 168, 2.272, 184, 2.334, 200, 2.217, 216, 2.178, 232, 2.254, 248, 2.204, 264, 2.336, 280, 2.217, 296,
      2.288, 312, 2.32, 328, 2.301, 344, 2.226, 360, 2.306, 376, 2.271, 392, 2.263, 400, 2.283]
  files:
  - name: out/samples-floor.txt
    bytes: 1374
    sha256: 7a133c6b8a7bdeb3bebcbbf9786948275af54758557e0440c8c5cc33a342f5a3
  - name: out/samples-leaf.txt
    bytes: 1385
    sha256: 9d066914f6f36e7a08b405373bd861a4f1ee2833ed8700e40ff90f70e54ba8de
  - name: out/samples-native.txt
    bytes: 1399
    sha256: c53c3bbcb1892c319c6a334da8bc180e29a6ba132a559bf6c46dc07fb8ec25bb
- seed: 2
  ending: finished
  exit_status: 0
  seconds: 87.317
  peak_memory_mb: 408.9
  metrics:
    unigram_nll: 5.581225009832197
    test_overlap: 0.0
    pretrained:
      encoder_sha256: 1b6d70e076daa70a38a0c48d3c446f85b87ece5e3b9c9956deea91a4bba610eb
    floor:
      parameters: 570993
      updates: 400
      valid_nll: 2.440228603426595
      test_nll: 2.5246187975222862
      perplexity: 12.486135482788086
      bleu: 15.93134445514719
      exact_match: 0.026026026026026026
      severe_repetition: 0.008008008008008008
      route_mass: [0.17576895654201508, 0.21587513387203217, 0.16233401000499725, 0.21556825935840607, 0.23045356571674347]
      source_shuffle_damage: 2.681686098911904
      encoder_sha256: 1b6d70e076daa70a38a0c48d3c446f85b87ece5e3b9c9956deea91a4bba610eb
      branch_gradient_share: 1.0
      level_gradient: [0.010318211279809475, 0.016233298927545547, 0.02269289642572403, 0.015333345159888268, 0.009732360020279884]
      detail_shuffle_damage: [0.0, 0.0453819398925015, 0.14754666196906152, 0.23899326494493955, 0.05149510848190886]
    native:
      parameters: 570993
      updates: 400
      valid_nll: 2.4345194530676935
      test_nll: 2.521579214735186
      perplexity: 12.448240280151367
      bleu: 16.346331841908277
      exact_match: 0.026026026026026026
      severe_repetition: 0.007007007007007007
      route_mass: [0.21281950175762177, 0.21104225516319275, 0.15784601867198944, 0.17568853497505188, 0.24260373413562775]
      source_shuffle_damage: 2.7111849436287363
      encoder_sha256: 1b6d70e076daa70a38a0c48d3c446f85b87ece5e3b9c9956deea91a4bba610eb
    leaf:
      parameters: 570993
      updates: 400
      valid_nll: 2.5523829639526356
      test_nll: 2.62599079870215
      perplexity: 13.818259239196777
      bleu: 13.556798029563526
      exact_match: 0.016016016016016016
      severe_repetition: 0.007007007007007007
      route_mass: [0.0, 0.0, 0.0, 0.0, 1.0]
      source_shuffle_damage: 2.127924054470372
      encoder_sha256: 1b6d70e076daa70a38a0c48d3c446f85b87ece5e3b9c9956deea91a4bba610eb
  notes:
  - '100 of 29,155 rows were dropped: 100 repeated.'
  - The corpus has 29,055 usable pairs, so training, validation and test get 27,055 / 1,000 / 1,000 in place of 30,000
    / 1,000 / 1,000.
  - '71 of 29,055 tokenised pairs were dropped: 71 too long (over 32 English or 64 Chinese tokens).'
  - The stage pretrain was reused from the cache.
  - 'In leaf arm, 9,601 of 570,993 parameters never got a gradient: decoder.reader.query.weight, decoder.reader.stop_hidden.weight,
    decoder.reader.stop_hidden.bias, decoder.reader.stop_logit.weight, decoder.reader.stop_logit.bias, decoder.reader.depth.weight.'
  environment:
    device: cpu
    threads: 1
    precision: float32
  curves:
    'floor arm: loss': [8, 1.991, 24, 1.971, 40, 2.008, 56, 1.953, 72, 1.956, 88, 1.994, 104, 2.078, 120, 1.998, 136,
      1.943, 152, 2.049, 168, 2.089, 184, 2.016, 200, 2.077, 216, 2.076, 232, 2.078, 248, 2.02, 264, 2.025, 280, 2.087,
      296, 2.047, 312, 1.991, 328, 2.084, 344, 2.141, 360, 2.126, 376, 2.094, 392, 2.041, 400, 2.091]
    'native arm: loss': [8, 1.959, 24, 1.956, 40, 2.0, 56, 1.946, 72, 1.949, 88, 1.984, 104, 2.069, 120, 1.99, 136, 1.937,
      152, 2.041, 168, 2.081, 184, 2.01, 200, 2.07, 216, 2.063, 232, 2.071, 248, 2.015, 264, 2.017, 280, 2.082, 296, 2.046,
      312, 1.988, 328, 2.073, 344, 2.139, 360, 2.122, 376, 2.088, 392, 2.038, 400, 2.086]
    'leaf arm: loss': [8, 2.469, 24, 2.283, 40, 2.27, 56, 2.208, 72, 2.188, 88, 2.234, 104, 2.309, 120, 2.207, 136, 2.158,
      152, 2.271, 168, 2.294, 184, 2.239, 200, 2.275, 216, 2.282, 232, 2.25, 248, 2.199, 264, 2.204, 280, 2.26, 296, 2.223,
      312, 2.176, 328, 2.243, 344, 2.314, 360, 2.289, 376, 2.261, 392, 2.189, 400, 2.265]
  files:
  - name: out/samples-floor.txt
    bytes: 1518
    sha256: c9fd2b2ef76bfa7414c5109ef86173c1616572ef5d400bf62dbfb808ce374828
  - name: out/samples-leaf.txt
    bytes: 1491
    sha256: 0bf5122033ddba00843e6d0c995792bd1352248c6b2d824c705bf84f31b1ea09
  - name: out/samples-native.txt
    bytes: 1503
    sha256: c3519c69b330f38dcbb943bf9a5fddb3719c5268b10f96921968f48ca5c811f7
earlier: [20270102T111941814-b552102a]
files:
  README.md: 58b811b346ff319ce89d0251df0c3ffb790b16fba5fbabb6a2bccadb8db8a0ff
  exploration_tree.yaml: 8f1c87949d2cea98da831edb697cfdd6523d79344ca3aa9cfe3f715fc331340f
  plot-curves.svg: cfbb5c86d83aa97b811d7d9c1f89db7fd62c56352e629ea5e1aa2952b5a45786
  plot-levels.svg: 0035034a339d709696688b5fd0276eb6e44ab5015bc5a48fa15302f5842813aa
  plot-margins.svg: c537828ccdaaa6c2547bbbcbc984c688673fc711e112bcf039739ed5c5c9b17e
seal: d5a7b8cbe1948ca0462f2991f05eba0e4756f9f83506765eb080d1af2ff2b7d1
