tree:
- id: claim:S3-STONE1-C06
  type: question
  title: 'S3-STONE1-C06: A depth floor keeps a frozen tree in use'
  description: With the encoder frozen, a decoder that weighs the levels itself, but leaves at least 0.02 of the mass
    at each, keeps a gradient in its branch kernel, depends on the details, and translates about as well as one that stops
    freely and one that is forced to the deepest visible level.
  children:
  - id: 20270102T113646253-44595160
    type: experiment
    title: Run on tatoeba-cmn-eng.tsv
    description: 'run on tatoeba-cmn-eng.tsv: inconclusive (3 trials launched)'
    status: inconclusive
    result: detail_shuffle_damage is undecided on 3 seeds
    timestamp: '2027-01-02T11:36:46Z'
    evidence: evidence/S3-STONE1-C06/20270102T113646253-44595160
