# Each task's files within assets/. A tenth of the training file is the dev set.
defaults:
  config: pairs
  grammar: c2xg/en

datasets:
  cola:
    score_weights: {cats_mcc: 1.0, cats_acc: 0.0}
    archive: glue/CoLA.zip
    train: glue/CoLA/train.tsv
    test: glue/CoLA/dev.tsv
  sst2:
    archive: glue/SST-2.zip
    train: glue/SST-2/train.tsv
    test: glue/SST-2/dev.tsv
  mrpc:
    epochs: 10
    train: glue/MRPC/train.tsv
    test: glue/MRPC/dev.tsv
  stsb:
    config: regression
    epochs: 10
    archive: glue/STS-B.zip
    train: glue/STS-B/train.tsv
    test: glue/STS-B/dev.tsv
  qqp:
    archive: glue/QQP.zip
    train: glue/QQP/train.tsv
    test: glue/QQP/dev.tsv
  mnli:
    archive: glue/MNLI.zip
    train: glue/MNLI/train.tsv
    test: glue/MNLI/dev_matched.tsv
  mnli_mismatched:
    archive: glue/MNLI.zip
    train: glue/MNLI/train.tsv
    test: glue/MNLI/dev_mismatched.tsv
  qnli:
    archive: glue/QNLI.zip
    train: glue/QNLI/train.tsv
    test: glue/QNLI/dev.tsv
  rte:
    epochs: 10
    archive: glue/RTE.zip
    train: glue/RTE/train.tsv
    test: glue/RTE/dev.tsv
  qnli_small:
    note: This divides QNLI's dev file in three, so its scores do not compare with published ones.
    archive: glue/QNLI.zip
    train: glue/QNLI/dev.tsv
