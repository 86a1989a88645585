# Each data set's files within assets/. Without a dev file, a tenth of the training file is dev.
defaults:
  config: aspects
  grammar: c2xg/en

datasets:
  rest14:
    train: absa/three_line/rest14_train.raw
    test: absa/three_line/rest14_test.raw
  lap14:
    train: absa/three_line/lap14_train.raw
    test: absa/three_line/lap14_test.raw
  rest15:
    train: absa/three_line/rest15_train.raw
    test: absa/three_line/rest15_test.raw
  rest16:
    train: absa/three_line/rest16_train.raw
    test: absa/three_line/rest16_test.raw
  twitter:
    train: absa/three_line/twitter_train.raw
    test: absa/three_line/twitter_test.raw
  mams:
    train: absa/mams/train.xml
    dev: absa/mams/val.xml
    test: absa/mams/test.xml
  french:
    lang: fr
    grammar: c2xg/fr
    encoder: &multilingual google-bert/bert-base-multilingual-cased
    train: absa/three_line_multilingual/restaurants_train_french.xml.dat
    test: absa/three_line_multilingual/restaurants_test_french.xml.dat
  spanish:
    lang: es
    grammar: c2xg/es
    encoder: *multilingual
    train: absa/three_line_multilingual/restaurants_train_spanish.xml.dat
    test: absa/three_line_multilingual/restaurants_test_spanish.xml.dat
  dutch:
    lang: nl
    grammar: core/nl-1
    encoder: *multilingual
    train: absa/three_line_multilingual/restaurants_train_dutch.xml.dat
    test: absa/three_line_multilingual/restaurants_test_dutch.xml.dat
  turkish:
    lang: tr
    grammar: core/tr-1
    encoder: *multilingual
    train: absa/three_line_multilingual/restaurants_train_turkish.xml.dat
    test: absa/three_line_multilingual/restaurants_test_turkish.xml.dat
  german:
    lang: de
    grammar: c2xg/de
    encoder: *multilingual
    train: absa/germeval2017/train-2017-09-15.xml
    dev: absa/germeval2017/dev-2017-09-15.xml
    test: absa/germeval2017/test_syn-2017-09-15.xml
  german_small:
    note: This trains on GermEval's dev file, so its scores do not compare with published ones.
    lang: de
    grammar: c2xg/de
    encoder: *multilingual
    train: absa/germeval2017/dev-2017-09-15.xml
    test: absa/germeval2017/test_syn-2017-09-15.xml
