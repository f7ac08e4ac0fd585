id: KRR-C01
title: A kernel beats both baselines
statement: Kernel ridge regression classifies more accurately than linear ridge regression and nearest neighbours.
scope:
  out: [rows beyond these data sets]
run:
  stages:
    prepare: python prepare.py --dataset {dataset} --out {out}
    train: python train.py --data {prepare} --model {model} --knob {knob} --seed {seed} --out {out}
  command: python evaluate.py {train}
  metrics: stdout
  params: {dataset: digits}
  arms:
    kernel: {model: kernel}
    linear: {model: linear}
    neighbours: {model: neighbours}
  sweep:
    kernel: {knob: [0.5, 2, 8]}
    linear: {knob: [0.1, 10, 1000]}
    neighbours: {knob: [1, 5, 15]}
  select: {max: val_accuracy}
gates:
  over_linear: {check: kernel.accuracy - linear.accuracy > 0, over: mean}
  over_neighbours: {check: kernel.accuracy - neighbours.accuracy > 0, over: mean}
profiles:
  wine: {params: {dataset: wine}}
  cancer: {params: {dataset: breast_cancer}}
