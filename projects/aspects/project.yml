title: Aspect sentiment with constructions
description: >-
  Trains `cxg_aspects` on a public data set, and compares it with the same encoder alone. The data
  sets are for research; check their terms before you share a pipeline trained on them.

vars:
  # One of those in datasets.yml.
  dataset: rest14
  # A folder that holds the data, to use instead of downloading it.
  local: ""
  # Where these are empty or 0, datasets.yml and then the config decide.
  config: ""
  encoder: ""
  grammar: ""
  learn_rate: 0
  epochs: 0
  # More settings for every run, such as "training.batcher.size=32 system.seed=1".
  overrides: ""
  gpu_id: -1
  seeds: 5
  variants: baseline hycxg
  version: 0.1.0

directories: [assets, corpus, training, metrics, packages]

assets:
  # Pontiki et al. 2014, 2015 and 2016 (SemEval), and Dong et al. 2014 (Twitter), as prepared by
  # Zhang, Li and Song 2019.
  - dest: assets/absa/three_line/rest14_train.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval14/restaurant_train.raw
  - dest: assets/absa/three_line/rest14_test.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval14/restaurant_test.raw
  - dest: assets/absa/three_line/lap14_train.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval14/laptop_train.raw
  - dest: assets/absa/three_line/lap14_test.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval14/laptop_test.raw
  - dest: assets/absa/three_line/rest15_train.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval15/restaurant_train.raw
  - dest: assets/absa/three_line/rest15_test.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval15/restaurant_test.raw
  - dest: assets/absa/three_line/rest16_train.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval16/restaurant_train.raw
  - dest: assets/absa/three_line/rest16_test.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/semeval16/restaurant_test.raw
  - dest: assets/absa/three_line/twitter_train.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/acl-14-short-data/train.raw
  - dest: assets/absa/three_line/twitter_test.raw
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/HEAD/datasets/acl-14-short-data/test.raw
  # Jiang et al. 2019.
  - dest: assets/absa/mams/train.xml
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/c319889e556a61a484f450c425f1821baf946253/data/MAMS-ATSA/raw/train.xml
  - dest: assets/absa/mams/val.xml
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/c319889e556a61a484f450c425f1821baf946253/data/MAMS-ATSA/raw/val.xml
  - dest: assets/absa/mams/test.xml
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/c319889e556a61a484f450c425f1821baf946253/data/MAMS-ATSA/raw/test.xml
  # Pontiki et al. 2016, as converted by Yang et al. 2023 (PyABSA).
  - dest: assets/absa/three_line_multilingual/restaurants_train_french.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/ab1801496d7690de9b117bfa98c3e66fbb373901/datasets/apc_datasets/120.SemEval2016Task5/train/restaurants_train_french.xml.dat
  - dest: assets/absa/three_line_multilingual/restaurants_test_french.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/8fcc3c77be6eff60a1e411abb58a127c5dcecf4f/datasets/apc_datasets/120.SemEval2016Task5/test/restaurants_test_french.xml.dat
  - dest: assets/absa/three_line_multilingual/restaurants_train_spanish.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/ab1801496d7690de9b117bfa98c3e66fbb373901/datasets/apc_datasets/120.SemEval2016Task5/train/restaurants_train_spanish.xml.dat
  - dest: assets/absa/three_line_multilingual/restaurants_test_spanish.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/8fcc3c77be6eff60a1e411abb58a127c5dcecf4f/datasets/apc_datasets/120.SemEval2016Task5/test/restaurants_test_spanish.xml.dat
  - dest: assets/absa/three_line_multilingual/restaurants_train_dutch.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/ab1801496d7690de9b117bfa98c3e66fbb373901/datasets/apc_datasets/120.SemEval2016Task5/train/restaurants_train_dutch.xml.dat
  - dest: assets/absa/three_line_multilingual/restaurants_test_dutch.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/8fcc3c77be6eff60a1e411abb58a127c5dcecf4f/datasets/apc_datasets/120.SemEval2016Task5/test/restaurants_test_dutch.xml.dat
  - dest: assets/absa/three_line_multilingual/restaurants_train_turkish.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/ab1801496d7690de9b117bfa98c3e66fbb373901/datasets/apc_datasets/120.SemEval2016Task5/train/restaurants_train_turkish.xml.dat
  - dest: assets/absa/three_line_multilingual/restaurants_test_turkish.xml.dat
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/ab1801496d7690de9b117bfa98c3e66fbb373901/datasets/apc_datasets/120.SemEval2016Task5/test/restaurants_test_turkish.xml.dat
  # Wojatzki et al. 2017.
  - dest: assets/absa/germeval2017/train-2017-09-15.xml
    url: http://ltdata1.informatik.uni-hamburg.de/germeval2017/train-2017-09-15.xml
  - dest: assets/absa/germeval2017/dev-2017-09-15.xml
    url: http://ltdata1.informatik.uni-hamburg.de/germeval2017/dev-2017-09-15.xml
  - dest: assets/absa/germeval2017/test_syn-2017-09-15.xml
    url: http://ltdata1.informatik.uni-hamburg.de/germeval2017/test_syn-2017-09-15.xml

workflows:
  all: [convert, configure, train, evaluate, package]
  compare: [convert, configure, train-variants]

commands:
  - name: convert
    help: Fetch the data set, and write its train, dev and test sets.
    script:
      - python ../prepare.py convert ${vars.dataset} --local='${vars.local}'

  - name: configure
    help: Write the training config.
    script:
      - >-
        python ../prepare.py configure ${vars.dataset} --config='${vars.config}'
        --encoder='${vars.encoder}' --grammar='${vars.grammar}'
        --learn-rate ${vars.learn_rate} --epochs ${vars.epochs} --overrides='${vars.overrides}'

  - name: train
    help: Train, and keep the pipeline that does best on the dev set.
    script:
      - >-
        python -m spacy train corpus/${vars.dataset}/config.cfg --output training/${vars.dataset}
        --gpu-id ${vars.gpu_id}
    deps:
      - corpus/${vars.dataset}/config.cfg
      - corpus/${vars.dataset}/train.spacy
      - corpus/${vars.dataset}/dev.spacy
    outputs:
      - training/${vars.dataset}/model-best

  - name: evaluate
    help: Score that pipeline on the test set.
    script:
      - >-
        python -m spacy evaluate training/${vars.dataset}/model-best
        corpus/${vars.dataset}/test.spacy --output metrics/${vars.dataset}.json
        --gpu-id ${vars.gpu_id}
    deps:
      - training/${vars.dataset}/model-best
      - corpus/${vars.dataset}/test.spacy

  - name: package
    help: Build a wheel of it.
    script:
      - >-
        python -m spacy package training/${vars.dataset}/model-best packages
        --name cxg_${vars.dataset} --version ${vars.version} --build wheel --force
    deps:
      - training/${vars.dataset}/model-best

  - name: train-variants
    help: Train with and without constructions on several seeds, and write one table.
    script:
      - >-
        python -m spacy cxg compare corpus/${vars.dataset}/config.cfg
        --test corpus/${vars.dataset}/test.spacy --output metrics/${vars.dataset}-compare
        --seeds ${vars.seeds} --variants '${vars.variants}'
        --gpu-id ${vars.gpu_id}
    deps:
      - corpus/${vars.dataset}/config.cfg
