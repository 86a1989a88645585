format_version: 1
meta: {name: cats, lang: en}
settings:
  lowercase: true
  split_punctuation: true
  final_mark: .
  comprehension_sets: [words, phrases]
  production_sets: [words, phrases]
  max_nodes: 500
feature_types: {args: sequence, tags: set}
hierarchy: [constituents]
categories: {count-noun: [noun]}

constructions:
  cat-cxn: &cat
    sets: words
    score: 0.75
    ?word:
      form: cat
      meaning: cat(?x)
      adds: &noun {syn: {class: count-noun, number: sg}, args: [?x]}
  kitty-cxn:
    <<: *cat
    only: comprehension
    ?word: {form: kitty, meaning: cat(?x), adds: *noun}
  sleeps-cxn:
    sets: words
    ?word:
      form: ['string(?word, "sleeps")']
      meaning: sleep(?e, ?x)
      adds: {syn: {class: verb, number: sg}, args: [?e, ?x], first: ?word, last: ?word}
  clause-cxn:
    sets: phrases
    ?noun:
      has: {syn: {class: noun, number: ?n}, args: [?x], tags: [not, proper]}
    ?verb:
      to_comprehend: {syn: {class: verb, number: ?n}}
      to_produce: {args: [?e, ?x]}
    ?clause:
      form: the ?noun ?verb .
      meaning: unique(?x)
