tree:
- id: claim:M0-SOFT-C04
  type: question
  title: 'M0-SOFT-C04: Soft plus collapses to the right address'
  description: After training on the toy, at temperature 0.05 every key collapses to its right address.
  children:
  - id: 20270102T110027197-89784835
    type: experiment
    title: Run
    description: 'run: supported (4 trials launched)'
    status: supported
    result: its gate passes on 4 seeds
    timestamp: '2027-01-02T11:00:27Z'
    evidence: evidence/M0-SOFT-C04/20270102T110027197-89784835
