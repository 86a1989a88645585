# Spoken arithmetic: "What is two plus three times (minus four minus one)?"
#
# Search matters here. "Minus" has two senses, and an operator can take a neighbour that belongs to
# a tighter one. arithmetic.py writes examples to train a heuristic on.
format_version: 1
meta: {name: arithmetic, lang: en}

settings:
  lowercase: true
  split_punctuation: true
  final_mark: "?"
  comprehension_goals: [nothing_applies, input_consumed, connected_meaning, one_tree]

# `counts-as` lists the places where a phrase may stand without brackets.
feature_types:
  counts-as: set

constructions:

  one-cxn:
    ?word:
      form: one
      meaning: number(?x, 1)
      adds: &number {value: ?x, counts-as: [base, power, factor, term, sum]}

  two-cxn:
    ?word:
      form: two
      meaning: number(?x, 2)
      adds: *number

  three-cxn:
    ?word:
      form: three
      meaning: number(?x, 3)
      adds: *number

  four-cxn:
    ?word:
      form: four
      meaning: number(?x, 4)
      adds: *number

  five-cxn:
    ?word:
      form: five
      meaning: number(?x, 5)
      adds: *number

  six-cxn:
    ?word:
      form: six
      meaning: number(?x, 6)
      adds: *number

  seven-cxn:
    ?word:
      form: seven
      meaning: number(?x, 7)
      adds: *number

  eight-cxn:
    ?word:
      form: eight
      meaning: number(?x, 8)
      adds: *number

  nine-cxn:
    ?word:
      form: nine
      meaning: number(?x, 9)
      adds: *number

  question-cxn:
    ?phrase:
      form: what is ?whole ?
      meaning: ask(?x)
    ?whole: {has: {value: ?x, counts-as: [sum]}}

  squared-cxn:
    ?phrase:
      form: ?base squared
      meaning: square(?x, ?a)
      adds: {value: ?x, counts-as: [power, factor, term, sum, compound]}
    ?base: {has: {value: ?a, counts-as: [base]}}

  negative-cxn:
    ?phrase:
      form: minus ?operand
      meaning: negate(?x, ?a)
      adds: {value: ?x, counts-as: [factor, term, sum, compound]}
    ?operand: {has: {value: ?a, counts-as: [power]}}

  times-cxn:
    ?phrase:
      form: ?left times ?right
      meaning: multiply(?x, ?a, ?b)
      adds: {value: ?x, counts-as: [term, sum, compound]}
    ?left: {has: {value: ?a, counts-as: [term]}}
    ?right: {has: {value: ?b, counts-as: [factor]}}

  over-cxn:
    ?phrase:
      form: ?left over ?right
      meaning: divide(?x, ?a, ?b)
      adds: {value: ?x, counts-as: [term, sum, compound]}
    ?left: {has: {value: ?a, counts-as: [term]}}
    ?right: {has: {value: ?b, counts-as: [factor]}}

  plus-cxn:
    ?phrase:
      form: ?left plus ?right
      meaning: add(?x, ?a, ?b)
      adds: {value: ?x, counts-as: [sum, compound]}
    ?left: {has: {value: ?a, counts-as: [sum]}}
    ?right: {has: {value: ?b, counts-as: [term]}}

  minus-cxn:
    ?phrase:
      form: ?left minus ?right
      meaning: subtract(?x, ?a, ?b)
      adds: {value: ?x, counts-as: [sum, compound]}
    ?left: {has: {value: ?a, counts-as: [sum]}}
    ?right: {has: {value: ?b, counts-as: [term]}}

  brackets-cxn:
    ?phrase:
      form: ( ?inner )
      adds: {value: ?x, counts-as: [base, power, factor, term, sum]}
    ?inner: {has: {value: ?x, counts-as: [compound]}}
