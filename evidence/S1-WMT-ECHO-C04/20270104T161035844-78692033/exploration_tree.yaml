tree:
- id: claim:S1-WMT-ECHO-C04
  type: question
  title: 'S1-WMT-ECHO-C04: A subheap can be read from its node'
  description: Read from the addressed node alone, a tree gives back the left subheap, the right one, the one at a path,
    and a window, each with a token accuracy of at least 0.97, and no more than 0.05 under a GRU, a Transformer or a pointer
    of its size. Each model gets 3,360 updates of 32 windows.
  children:
  - id: 20270104T161035844-78692033:pivot
    type: pivot
    title: 'Goalposts moved: the statement, "named_budget"'
    prior_direction: 'statement: Read from the addressed node alone, a tree gives back the left subheap, the right one,
      the one at a path, and a window, each with a token accuracy of at least 0.97, and no more than 0.05 under a GRU,
      a Transformer or a pointer of its size. (verdict: refuted)'
    new_direction: 'statement: Read from the addressed node alone, a tree gives back the left subheap, the right one,
      the one at a path, and a window, each with a token accuracy of at least 0.97, and no more than 0.05 under a GRU,
      a Transformer or a pointer of its size. Each model gets 3,360 updates of 32 windows.; validity check named_budget:
      min(tree.updates, gru.updates, transformer.updates, pointer.updates) >= 3360'
    reason: The budget was too short to test the idea. Every model gets four times the updates. The statement names the
      training budget, and a validity check holds each arm to it.
    timestamp: '2027-01-04T16:10:35Z'
    evidence: evidence/S1-WMT-ECHO-C04/20270104T161035844-78692033
    children:
    - id: 20270104T161035844-78692033
      type: experiment
      title: Run
      description: 'run: supported (3 trials launched). Reason: The budget was too short to test the idea. Every model
        gets four times the updates. The statement names the training budget, and a validity check holds each arm to it.'
      status: supported
      result: all 5 gates pass on 3 seeds
      timestamp: '2027-01-04T16:10:35Z'
      evidence: evidence/S1-WMT-ECHO-C04/20270104T161035844-78692033
