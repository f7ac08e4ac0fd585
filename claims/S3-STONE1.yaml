id: S3-STONE1
title: "Milestone: good translation at a learned depth"
statement: >-
  At the reported scale, a TreeHeap translator reaches a test NLL under 3.90 and a BLEU over 13.5 on several seeds,
  reading its tree to a depth that it learns by itself.
falsified_if: >-
  Either figure is missed on repeated seeds, or is reached only with a read depth that is forced or that has collapsed
  onto the root.
depends_on: [S3-STONE1-C05, S3-STONE1-C06, S3-STONE1-C07]
scope:
  in:
    - English to Chinese, on 1,000,000 pairs of 8 to 32 tokens, with a vocabulary of 32,001
    - BLEU as it was reported, on BPE ids with the length capped by the reference
  out:
    - pilot runs, whose NLL is on other text and another vocabulary
    - the probes' sacreBLEU, which is not comparable with the threshold
    - product quality of the translations
reported:
  source: SameTime project (Houming818), STONE-1 report and public ledger (commit 03e254f)
  status: reproduced on three seeds, then suspended
  note: >-
    They suspended it because their gates had not shown that the decoder uses its source at all. The figures are their
    first report's, on one seed and at a forced depth.
  metrics:
    test_nll: 3.4636
    bleu: 13.96
