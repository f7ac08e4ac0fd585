id: KRR-C02
title: No digit is left behind
statement: Kernel ridge regression recognises at least 85% of the examples of every digit.
run: {from: KRR-C01}
gates:
  every_class: kernel.worst_recall >= 0.85
