# The files within assets/. A tenth of the training file is the dev set.
defaults:
  config: textcat
  grammar: c2xg/en

datasets:
  counterfactual:
    train: counterfactual/subtask1_train.csv
    test: counterfactual/subtask1_test.csv
    # Also write the training file undivided, for the folds.
    keep_whole: true
    # One sentence in nine is counterfactual, so choose by that class's F1 and not by accuracy.
    positive_label: "1"
    score_weights: {cats_score: 1.0, cats_acc: 0.0}
