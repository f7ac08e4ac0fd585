tree:
- id: claim:S3-STONE1-C07
  type: question
  title: 'S3-STONE1-C07: Joint training with a floor beats the root'
  description: When encoder and decoder are trained together under the depth floor, the branch kernel keeps its gradient,
    and on average the model depends on the details, translates about as well as one that stops freely and one that is
    forced down, and beats one that reads only the root, all on the same budget.
  children:
  - id: 20270102T125840021-30611180
    type: experiment
    title: Run
    description: 'run: supported (5 trials launched)'
    status: supported
    result: all 5 gates pass on 5 seeds
    timestamp: '2027-01-02T12:58:40Z'
    evidence: evidence/S3-STONE1-C07/20270102T125840021-30611180
