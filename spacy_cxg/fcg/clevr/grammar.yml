# Questions about scenes of coloured shapes (CLEVR, Johnson et al. 2017). docs/clevr.md explains it.
#
# Constructions are tried in the order in which they stand: longer words before those inside them,
# whole questions before the phrases that could take their parts, and the plainest wording first.
#
# nominal    adjectives and a noun; it filters the set `source` into the set `set`
# group      a nominal with its modifier, if it has one: "red cubes that are behind the ball"
# np         one object, the `referent`: "the" and a group, or "it"
# predicate  what can follow "that is"; it stands for a `set`
#
# `edge` says of a phrase's right edge whether it has a modifier, an "and" without "both", and a
# "made of" without "that is". Words that follow could attach to these, which would be ambiguous.
format_version: 1
meta: {name: clevr, lang: en, version: 1}

settings:
  lowercase: true
  split_punctuation: true
  final_mark: "?"
  comprehension_sets: [forms, words, nominals, phrases]
  production_sets: [words, nominals, phrases, forms]
  sequential_sets: [forms, words, nominals]
  comprehension_goals: [nothing_applies, input_consumed, connected_meaning, one_tree]

feature_types:
  inflection: set
  edge: sequence

constructions:

  # Word forms. In production a phrase asks for a lexeme, and one of these spells it. `not plural`
  # fails while the number is an unbound variable, so a form waits until its number is known.

  how-many-morph:
    sets: forms
    ?word: {form: how many, to_produce: {lexeme: how-many}}

  what-number-of-morph:
    sets: forms
    ?word: {form: what number of, to_produce: {lexeme: how-many}}

  how-big-morph:
    sets: forms
    ?word: {form: how big, to_produce: {lexeme: how-big}}

  how-large-morph:
    sets: forms
    ?word: {form: how large, to_produce: {lexeme: how-big}}

  the-same-number-of-morph:
    sets: forms
    ?word: {form: the same number of, to_produce: {lexeme: as-many}}

  an-equal-number-of-morph:
    sets: forms
    ?word: {form: an equal number of, to_produce: {lexeme: as-many}}

  anything-else-morph:
    sets: forms
    only: comprehension
    ?word: {form: anything else, to_produce: {lexeme: anything}}

  anything-morph:
    sets: forms
    ?word: {form: anything, to_produce: {lexeme: anything}}

  either-a-morph:
    sets: forms
    ?word:
      form: either a
      to_produce: {lexeme: either, inflection: [not, plural]}
      adds: {inflection: [singular]}

  either-an-morph:
    sets: forms
    only: comprehension
    ?word:
      form: either an
      to_produce: {lexeme: either, inflection: [not, plural]}
      adds: {inflection: [singular]}

  either-morph:
    sets: forms
    root: {adds: {correlative: either}}
    ?word:
      form: either
      to_produce: {lexeme: either, inflection: [not, singular]}
      adds: {inflection: [plural]}

  or-a-morph:
    sets: forms
    ?word:
      form: or a
      to_produce: {lexeme: or, inflection: [not, plural]}
      adds: {inflection: [singular]}

  or-an-morph:
    sets: forms
    only: comprehension
    ?word:
      form: or an
      to_produce: {lexeme: or, inflection: [not, plural]}
      adds: {inflection: [singular]}

  or-morph:
    sets: forms
    ?word:
      form: or
      to_produce: {lexeme: or, inflection: [not, singular]}
      adds: {inflection: [plural]}

  a-morph:
    sets: forms
    ?word: {form: a, to_produce: {lexeme: a}}

  an-morph:
    sets: forms
    only: comprehension
    ?word: {form: an, to_produce: {lexeme: a}}

  another-morph:
    sets: forms
    only: comprehension
    ?word: {form: another, to_produce: {lexeme: a}}

  is-morph:
    sets: forms
    ?word:
      form: is
      to_produce: {lexeme: be, inflection: [not, plural]}
      adds: {inflection: [singular]}

  are-morph:
    sets: forms
    ?word:
      form: are
      to_produce: {lexeme: be, inflection: [not, singular]}
      adds: {inflection: [plural]}

  has-morph:
    sets: forms
    ?word:
      form: has
      to_produce: {lexeme: have, inflection: [not, plural]}
      adds: {inflection: [singular]}

  have-morph:
    sets: forms
    ?word:
      form: have
      to_produce: {lexeme: have, inflection: [not, singular]}
      adds: {inflection: [plural]}

  does-morph:
    sets: forms
    ?word:
      form: does
      to_produce: {lexeme: do, inflection: [not, plural]}
      adds: {inflection: [singular]}

  do-morph:
    sets: forms
    ?word:
      form: do
      to_produce: {lexeme: do, inflection: [not, singular]}
      adds: {inflection: [plural]}

  # "Object" is only understood, so that "a" never stands before a vowel in production.

  cube-morph:
    sets: forms
    ?word:
      form: cube
      to_produce: {lexeme: cube, inflection: [not, plural]}
      adds: {inflection: [singular]}

  cubes-morph:
    sets: forms
    ?word:
      form: cubes
      to_produce: {lexeme: cube, inflection: [not, singular]}
      adds: {inflection: [plural]}

  block-morph:
    sets: forms
    ?word:
      form: block
      to_produce: {lexeme: cube, inflection: [not, plural]}
      adds: {inflection: [singular]}

  blocks-morph:
    sets: forms
    ?word:
      form: blocks
      to_produce: {lexeme: cube, inflection: [not, singular]}
      adds: {inflection: [plural]}

  sphere-morph:
    sets: forms
    ?word:
      form: sphere
      to_produce: {lexeme: sphere, inflection: [not, plural]}
      adds: {inflection: [singular]}

  spheres-morph:
    sets: forms
    ?word:
      form: spheres
      to_produce: {lexeme: sphere, inflection: [not, singular]}
      adds: {inflection: [plural]}

  ball-morph:
    sets: forms
    ?word:
      form: ball
      to_produce: {lexeme: sphere, inflection: [not, plural]}
      adds: {inflection: [singular]}

  balls-morph:
    sets: forms
    ?word:
      form: balls
      to_produce: {lexeme: sphere, inflection: [not, singular]}
      adds: {inflection: [plural]}

  cylinder-morph:
    sets: forms
    ?word:
      form: cylinder
      to_produce: {lexeme: cylinder, inflection: [not, plural]}
      adds: {inflection: [singular]}

  cylinders-morph:
    sets: forms
    ?word:
      form: cylinders
      to_produce: {lexeme: cylinder, inflection: [not, singular]}
      adds: {inflection: [plural]}

  thing-morph:
    sets: forms
    ?word:
      form: thing
      to_produce: {lexeme: thing, inflection: [not, plural]}
      adds: {inflection: [singular]}

  things-morph:
    sets: forms
    ?word:
      form: things
      to_produce: {lexeme: thing, inflection: [not, singular]}
      adds: {inflection: [plural]}

  object-morph:
    sets: forms
    only: comprehension
    ?word:
      form: object
      to_produce: {lexeme: thing, inflection: [not, plural]}
      adds: {inflection: [singular]}

  objects-morph:
    sets: forms
    ?word:
      form: objects
      to_produce: {lexeme: thing, inflection: [not, singular]}
      adds: {inflection: [plural]}

  # Content words.

  cube-cxn:
    sets: words
    ?noun:
      meaning: filter(?set, ?source, ?value), bind(?value, shape, cube)
      to_comprehend: {lexeme: cube}
      adds: &noun
        cat: nominal
        source: ?source
        set: ?set
        number: ?number
        inflection: [?number]
        modified: ?modified
        first: ?first
        last: ?last

  sphere-cxn:
    sets: words
    ?noun:
      meaning: filter(?set, ?source, ?value), bind(?value, shape, sphere)
      to_comprehend: {lexeme: sphere}
      adds: *noun

  cylinder-cxn:
    sets: words
    ?noun:
      meaning: filter(?set, ?source, ?value), bind(?value, shape, cylinder)
      to_comprehend: {lexeme: cylinder}
      adds: *noun

  thing-cxn:
    sets: words
    ?noun:
      meaning: filter(?set, ?source, ?value), bind(?value, shape, thing)
      to_comprehend: {lexeme: thing}
      adds: *noun

  large-cxn:
    sets: words
    ?word:
      form: large
      meaning: bind(?value, size, large)
      adds: {cat: adjective, value: ?value}

  big-cxn:
    sets: words
    ?word:
      form: big
      meaning: bind(?value, size, large)
      adds: {cat: adjective, value: ?value}

  small-cxn:
    sets: words
    ?word:
      form: small
      meaning: bind(?value, size, small)
      adds: {cat: adjective, value: ?value}

  tiny-cxn:
    sets: words
    ?word:
      form: tiny
      meaning: bind(?value, size, small)
      adds: {cat: adjective, value: ?value}

  gray-cxn:
    sets: words
    ?word:
      form: gray
      meaning: bind(?value, color, gray)
      adds: {cat: adjective, value: ?value}

  grey-cxn:
    sets: words
    ?word:
      form: grey
      meaning: bind(?value, color, gray)
      adds: {cat: adjective, value: ?value}

  red-cxn:
    sets: words
    ?word:
      form: red
      meaning: bind(?value, color, red)
      adds: {cat: adjective, value: ?value}

  blue-cxn:
    sets: words
    ?word:
      form: blue
      meaning: bind(?value, color, blue)
      adds: {cat: adjective, value: ?value}

  green-cxn:
    sets: words
    ?word:
      form: green
      meaning: bind(?value, color, green)
      adds: {cat: adjective, value: ?value}

  brown-cxn:
    sets: words
    ?word:
      form: brown
      meaning: bind(?value, color, brown)
      adds: {cat: adjective, value: ?value}

  purple-cxn:
    sets: words
    ?word:
      form: purple
      meaning: bind(?value, color, purple)
      adds: {cat: adjective, value: ?value}

  cyan-cxn:
    sets: words
    ?word:
      form: cyan
      meaning: bind(?value, color, cyan)
      adds: {cat: adjective, value: ?value}

  yellow-cxn:
    sets: words
    ?word:
      form: yellow
      meaning: bind(?value, color, yellow)
      adds: {cat: adjective, value: ?value}

  metal-cxn:
    sets: words
    ?word:
      form: metal
      meaning: bind(?value, material, metal)
      adds: {cat: adjective, value: ?value}

  metallic-cxn:
    sets: words
    ?word:
      form: metallic
      meaning: bind(?value, material, metal)
      adds: {cat: adjective, value: ?value}

  shiny-cxn:
    sets: words
    ?word:
      form: shiny
      meaning: bind(?value, material, metal)
      adds: {cat: adjective, value: ?value}

  rubber-cxn:
    sets: words
    ?word:
      form: rubber
      meaning: bind(?value, material, rubber)
      adds: {cat: adjective, value: ?value}

  matte-cxn:
    sets: words
    ?word:
      form: matte
      meaning: bind(?value, material, rubber)
      adds: {cat: adjective, value: ?value}

  size-cxn:
    sets: words
    ?word:
      form: size
      meaning: bind(?value, attribute, size)
      adds: {cat: attribute, value: ?value, attribute: size}

  color-cxn:
    sets: words
    ?word:
      form: color
      meaning: bind(?value, attribute, color)
      adds: {cat: attribute, value: ?value, attribute: color}

  colour-cxn:
    sets: words
    ?word:
      form: colour
      meaning: bind(?value, attribute, color)
      adds: {cat: attribute, value: ?value, attribute: color}

  material-cxn:
    sets: words
    ?word:
      form: material
      meaning: bind(?value, attribute, material)
      adds: {cat: attribute, value: ?value, attribute: material}

  shape-cxn:
    sets: words
    ?word:
      form: shape
      meaning: bind(?value, attribute, shape)
      adds: {cat: attribute, value: ?value, attribute: shape}

  to-the-left-of-cxn:
    sets: words
    ?word:
      form: to the left of
      meaning: bind(?value, relation, left)
      adds: {cat: relation, value: ?value}

  on-the-left-side-of-cxn:
    sets: words
    ?word:
      form: on the left side of
      meaning: bind(?value, relation, left)
      adds: {cat: relation, value: ?value}

  on-the-left-of-cxn:
    sets: words
    ?word:
      form: on the left of
      meaning: bind(?value, relation, left)
      adds: {cat: relation, value: ?value}

  left-of-cxn:
    sets: words
    ?word:
      form: left of
      meaning: bind(?value, relation, left)
      adds: {cat: relation, value: ?value}

  to-the-right-of-cxn:
    sets: words
    ?word:
      form: to the right of
      meaning: bind(?value, relation, right)
      adds: {cat: relation, value: ?value}

  on-the-right-side-of-cxn:
    sets: words
    ?word:
      form: on the right side of
      meaning: bind(?value, relation, right)
      adds: {cat: relation, value: ?value}

  on-the-right-of-cxn:
    sets: words
    ?word:
      form: on the right of
      meaning: bind(?value, relation, right)
      adds: {cat: relation, value: ?value}

  right-of-cxn:
    sets: words
    ?word:
      form: right of
      meaning: bind(?value, relation, right)
      adds: {cat: relation, value: ?value}

  behind-cxn:
    sets: words
    ?word:
      form: behind
      meaning: bind(?value, relation, behind)
      adds: {cat: relation, value: ?value}

  in-front-of-cxn:
    sets: words
    ?word:
      form: in front of
      meaning: bind(?value, relation, front)
      adds: {cat: relation, value: ?value}

  # A pronoun needs an antecedent, which only a topic can adopt: no topic, no tree.

  it-cxn:
    sets: [words, phrases]
    ?antecedent: &antecedent
      to_produce: {cat: antecedent, referent: ?x, resumed: nil}
      adds: {resumed: yes}
    ?word:
      form: it
      adds: {cat: np, referent: ?x, edge: [no, no, no]}

  its-cxn:
    sets: [words, phrases]
    ?antecedent: *antecedent
    ?word:
      form: its
      adds: {cat: possessive, referent: ?x}

  # Nominals.

  adjective-cxn:
    sets: nominals
    ?adjective: {has: {cat: adjective, value: ?value}}
    ?nominal:
      has: {cat: nominal, source: ?rest, set: ?set, number: ?n, modified: ?m, other: nil}
    ?phrase:
      form: ?adjective ?nominal
      meaning: filter(?rest, ?source, ?value)
      adds: {cat: nominal, source: ?source, set: ?set, number: ?n, modified: ?m}

  other-cxn:
    sets: nominals
    only: comprehension
    ?nominal:
      has: {cat: nominal, source: ?source, set: ?set, number: ?n, modified: ?m, other: nil}
    ?phrase:
      form: other ?nominal
      adds: {cat: nominal, source: ?source, set: ?set, number: ?n, modified: ?m, other: yes}

  # Cues. They build nothing: the next word shows that a noun has a modifier, so that no search
  # tries the noun without it. That keeps the work on a chain of relations linear.

  relation-cue-cxn:
    sets: nominals
    only: comprehension
    root: {to_comprehend: {form: "meets(?noun, ?next)"}}
    ?noun: &cued {to_comprehend: {cat: nominal, modified: yes}}
    ?relation: {to_comprehend: {cat: relation, first: ?next}}

  that-cue-cxn:
    sets: nominals
    only: comprehension
    root: {to_comprehend: {form: 'meets(?noun, ?next), string(?next, "that")'}}
    ?noun: *cued

  of-cue-cxn:
    sets: nominals
    only: comprehension
    root: {to_comprehend: {form: 'meets(?noun, ?next), string(?next, "of")'}}
    ?noun: *cued

  # Noun phrases and predicates, which no question frame competes for.

  definite-cxn:
    sets: phrases
    ?group: {has: {cat: group, set: ?set, number: singular, edge: ?edge}}
    ?phrase:
      form: the ?group
      meaning: unique(?x, ?set)
      adds: {cat: np, referent: ?x, edge: ?edge}

  place-cxn:
    sets: phrases
    ?relation: {has: {cat: relation, value: ?value}}
    ?np: {has: {cat: np, referent: ?x, edge: ?edge}}
    ?phrase:
      form: ?relation ?np
      meaning: relate(?set, ?x, ?value)
      adds: {cat: predicate, kind: place, set: ?set, number: ?n, adjunct: yes, edge: ?edge}

  likeness-cxn:
    sets: phrases
    ?attribute: {has: {cat: attribute, attribute: ?name, value: ?which}}
    ?np: {has: {cat: np, referent: ?x, edge: ?edge}}
    ?phrase:
      form: the same ?attribute as ?np
      meaning: same(?set, ?x, ?which)
      adds:
        cat: predicate
        kind: likeness
        attribute: ?name
        set: ?set
        number: ?n
        adjunct: no
        edge: ?edge

  made-of-cxn:
    sets: phrases
    ?likeness: {has: {cat: predicate, kind: likeness, attribute: material, set: ?set, edge: ?edge}}
    ?phrase:
      form: made of ?likeness
      adds: {cat: predicate, kind: make, set: ?set, number: ?n, adjunct: no, edge: ?edge}

  # Questions about an attribute.

  what-attribute-is-cxn:
    sets: phrases
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?question:
      form: what ?attribute ?is ?np ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  what-is-the-attribute-of-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?np: {has: {cat: np, referent: ?x}}
    ?question:
      form: what ?is the ?attribute of ?np ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  what-is-its-attribute-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?its: {has: {cat: possessive, referent: ?x}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?question:
      form: what ?is ?its ?attribute ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  what-attribute-does-have-cxn:
    sets: phrases
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?does: {to_comprehend: {lexeme: do, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?have: {to_comprehend: {lexeme: have, inflection: [plural]}}
    ?question:
      form: what ?attribute ?does ?np ?have ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  is-what-attribute-cxn:
    sets: phrases
    ?np: {has: {cat: np, referent: ?x}}
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?question:
      form: ?np ?is what ?attribute ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  has-what-attribute-cxn:
    sets: phrases
    ?np: {has: {cat: np, referent: ?x}}
    ?has: {to_comprehend: {lexeme: have, inflection: [singular]}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?question:
      form: ?np ?has what ?attribute ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  what-material-is-made-of-cxn:
    sets: phrases
    ?material: {has: {cat: attribute, attribute: material, value: ?which}}
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?question:
      form: what ?material ?is ?np made of ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  is-made-of-what-material-cxn:
    sets: phrases
    ?np: {has: {cat: np, referent: ?x}}
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?material: {has: {cat: attribute, attribute: material, value: ?which}}
    ?question:
      form: ?np ?is made of what ?material ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which)
      adds: {cat: question}

  what-is-made-of-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?question:
      form: what ?is ?np made of ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which), bind(?which, attribute, material)
      adds: {cat: question}

  how-big-is-cxn:
    sets: phrases
    ?how-big: {to_comprehend: {lexeme: how-big}}
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?question:
      form: ?how-big ?is ?np ?
      meaning: ask(?q, ?answer), query(?answer, ?x, ?which), bind(?which, attribute, size)
      adds: {cat: question}

  # Counting.

  how-many-are-cxn:
    sets: phrases
    ?how-many: {to_comprehend: {lexeme: how-many}}
    ?nominal: {has: {cat: nominal, source: ?source, set: ?set, number: plural, modified: no}}
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?predicate: {has: {cat: predicate, set: ?source, number: plural}}
    ?question:
      form: ?how-many ?nominal ?are ?predicate ?
      meaning: ask(?q, ?answer), count(?answer, ?set)
      adds: {cat: question}

  how-many-have-cxn:
    sets: phrases
    ?how-many: {to_comprehend: {lexeme: how-many}}
    ?nominal: {has: {cat: nominal, source: ?source, set: ?set, number: plural, modified: no}}
    ?have: {to_comprehend: {lexeme: have, inflection: [plural]}}
    ?likeness: {has: {cat: predicate, kind: likeness, set: ?source}}
    ?question:
      form: ?how-many ?nominal ?have ?likeness ?
      meaning: ask(?q, ?answer), count(?answer, ?set)
      adds: {cat: question}

  how-many-are-there-of-cxn:
    sets: phrases
    ?how-many: {to_comprehend: {lexeme: how-many}}
    ?nominal: {has: {cat: nominal, source: ?source, set: ?set, number: plural, modified: no}}
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?likeness: {has: {cat: predicate, kind: likeness, set: ?source}}
    ?question:
      form: ?how-many ?nominal ?are there of ?likeness ?
      meaning: ask(?q, ?answer), count(?answer, ?set)
      adds: {cat: question}

  how-many-are-there-placed-cxn:
    sets: phrases
    ?how-many: {to_comprehend: {lexeme: how-many}}
    ?nominal: {has: {cat: nominal, source: ?source, set: ?set, number: plural, modified: no}}
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?place: {has: {cat: predicate, set: ?source, adjunct: yes}}
    ?question:
      form: ?how-many ?nominal ?are there ?place ?
      meaning: ask(?q, ?answer), count(?answer, ?set)
      adds: {cat: question}

  how-many-are-there-cxn:
    sets: phrases
    ?how-many: {to_comprehend: {lexeme: how-many}}
    ?plural: {has: {cat: group, set: ?set, number: plural}}
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?question:
      form: ?how-many ?plural ?are there ?
      meaning: ask(?q, ?answer), count(?answer, ?set)
      adds: {cat: question}

  what-is-the-number-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?quantity: {has: {cat: quantity, value: ?m}}
    ?question:
      form: what ?is ?quantity ?
      meaning: ask(?q, ?m)
      adds: {cat: question}

  # Existence.

  are-there-any-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?plural: {has: {cat: group, set: ?set, number: plural}}
    ?question:
      form: ?are there any ?plural ?
      meaning: ask(?q, ?answer), exist(?answer, ?set)
      adds: {cat: question}

  are-there-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?plural: {has: {cat: group, set: ?set, number: plural}}
    ?question:
      form: ?are there ?plural ?
      meaning: ask(?q, ?answer), exist(?answer, ?set)
      adds: {cat: question}

  are-any-visible-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?plural: {has: {cat: group, set: ?set, number: plural}}
    ?question:
      form: ?are any ?plural visible ?
      meaning: ask(?q, ?answer), exist(?answer, ?set)
      adds: {cat: question}

  is-there-a-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?a: {to_comprehend: {lexeme: a}}
    ?singular: {has: {cat: group, set: ?set, number: singular}}
    ?question:
      form: ?is there ?a ?singular ?
      meaning: ask(?q, ?answer), exist(?answer, ?set)
      adds: {cat: question}

  is-there-any-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?singular: {has: {cat: group, set: ?set, number: singular}}
    ?question:
      form: ?is there any ?singular ?
      meaning: ask(?q, ?answer), exist(?answer, ?set)
      adds: {cat: question}

  anything-that-is-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?anything: {to_comprehend: {lexeme: anything}}
    ?be: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?predicate: {has: {cat: predicate, set: ?source, number: singular}}
    ?question:
      form: ?is there ?anything that ?be ?predicate ?
      meaning: >
        ask(?q, ?answer), exist(?answer, ?set),
        filter(?set, ?source, ?any), bind(?any, shape, thing)
      adds: {cat: question}

  anything-that-has-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?anything: {to_comprehend: {lexeme: anything}}
    ?has: {to_comprehend: {lexeme: have, inflection: [singular]}}
    ?likeness: {has: {cat: predicate, kind: likeness, set: ?source}}
    ?question:
      form: ?is there ?anything that ?has ?likeness ?
      meaning: >
        ask(?q, ?answer), exist(?answer, ?set),
        filter(?set, ?source, ?any), bind(?any, shape, thing)
      adds: {cat: question}

  anything-of-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?anything: {to_comprehend: {lexeme: anything}}
    ?likeness: {has: {cat: predicate, kind: likeness, set: ?source}}
    ?question:
      form: ?is there ?anything of ?likeness ?
      meaning: >
        ask(?q, ?answer), exist(?answer, ?set),
        filter(?set, ?source, ?any), bind(?any, shape, thing)
      adds: {cat: question}

  anything-made-of-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?anything: {to_comprehend: {lexeme: anything}}
    ?make: {has: {cat: predicate, kind: make, set: ?source}}
    ?question:
      form: ?is there ?anything ?make ?
      meaning: >
        ask(?q, ?answer), exist(?answer, ?set),
        filter(?set, ?source, ?any), bind(?any, shape, thing)
      adds: {cat: question}

  anything-placed-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?anything: {to_comprehend: {lexeme: anything}}
    ?place: {has: {cat: predicate, set: ?source, adjunct: yes}}
    ?question:
      form: ?is there ?anything ?place ?
      meaning: >
        ask(?q, ?answer), exist(?answer, ?set),
        filter(?set, ?source, ?any), bind(?any, shape, thing)
      adds: {cat: question}

  # Comparing attributes.

  is-made-of-the-same-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x, edge: [?modified, ?and, no]}}
    ?make: {has: {cat: predicate, kind: make, set: ?source}}
    ?question:
      form: ?is ?np ?make ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source)
      adds: {cat: question}

  does-have-the-same-cxn:
    sets: phrases
    ?does: {to_comprehend: {lexeme: do, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?have: {to_comprehend: {lexeme: have, inflection: [plural]}}
    ?likeness: {has: {cat: predicate, kind: likeness, set: ?source}}
    ?question:
      form: ?does ?np ?have ?likeness ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source)
      adds: {cat: question}

  is-the-same-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?likeness: {has: {cat: predicate, kind: likeness, set: ?source}}
    ?question:
      form: ?is ?np ?likeness ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source)
      adds: {cat: question}

  do-both-have-the-same-cxn:
    sets: phrases
    ?do: {to_comprehend: {lexeme: do, inflection: [plural]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?other: {has: {cat: np, referent: ?y}}
    ?have: {to_comprehend: {lexeme: have, inflection: [plural]}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?question:
      form: ?do ?np and ?other ?have the same ?attribute ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source), same(?source, ?y, ?which)
      adds: {cat: question}

  are-both-the-same-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?other: {has: {cat: np, referent: ?y}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?question:
      form: ?are ?np and ?other the same ?attribute ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source), same(?source, ?y, ?which)
      adds: {cat: question}

  are-both-made-of-the-same-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?np: {has: {cat: np, referent: ?x}}
    ?other: {has: {cat: np, referent: ?y}}
    ?material: {has: {cat: attribute, attribute: material, value: ?which}}
    ?question:
      form: ?are ?np and ?other made of the same ?material ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source), same(?source, ?y, ?which)
      adds: {cat: question}

  is-the-attribute-the-same-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?np: {has: {cat: np, referent: ?x}}
    ?other: {has: {cat: np, referent: ?y}}
    ?question:
      form: ?is the ?attribute of ?np the same as ?other ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source), same(?source, ?y, ?which)
      adds: {cat: question}

  is-its-attribute-the-same-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?its: {has: {cat: possessive, referent: ?x}}
    ?attribute: {has: {cat: attribute, value: ?which}}
    ?other: {has: {cat: np, referent: ?y}}
    ?question:
      form: ?is ?its ?attribute the same as ?other ?
      meaning: ask(?q, ?answer), equal(?answer, ?x, ?source), same(?source, ?y, ?which)
      adds: {cat: question}

  # Comparing numbers.

  number-is-greater-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?first: {has: {cat: quantity, value: ?m}}
    ?second: {has: {cat: quantity, value: ?n}}
    ?question:
      form: ?is ?first greater than ?second ?
      meaning: ask(?q, ?answer), greater-than(?answer, ?m, ?n)
      adds: {cat: question}

  number-is-less-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?first: {has: {cat: quantity, value: ?m}}
    ?second: {has: {cat: quantity, value: ?n}}
    ?question:
      form: ?is ?first less than ?second ?
      meaning: ask(?q, ?answer), less-than(?answer, ?m, ?n)
      adds: {cat: question}

  number-is-the-same-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?first: {has: {cat: quantity, value: ?m}}
    ?second: {has: {cat: quantity, value: ?n}}
    ?question:
      form: ?is ?first the same as ?second ?
      meaning: ask(?q, ?answer), equal-integer(?answer, ?m, ?n)
      adds: {cat: question}

  number-is-equal-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?first: {has: {cat: quantity, value: ?m}}
    ?second: {has: {cat: quantity, value: ?n}}
    ?question:
      form: ?is ?first equal to ?second ?
      meaning: ask(?q, ?answer), equal-integer(?answer, ?m, ?n)
      adds: {cat: question}

  are-there-more-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?plural: {has: {cat: group, set: ?set, number: plural}}
    ?others: {has: {cat: group, set: ?other-set, number: plural}}
    ?question:
      form: ?are there more ?plural than ?others ?
      meaning: >
        ask(?q, ?answer), greater-than(?answer, ?m, ?n), count(?m, ?set),
        count(?n, ?other-set)
      adds: {cat: question}

  are-there-fewer-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?plural: {has: {cat: group, set: ?set, number: plural}}
    ?others: {has: {cat: group, set: ?other-set, number: plural}}
    ?question:
      form: ?are there fewer ?plural than ?others ?
      meaning: >
        ask(?q, ?answer), less-than(?answer, ?m, ?n), count(?m, ?set),
        count(?n, ?other-set)
      adds: {cat: question}

  are-there-as-many-cxn:
    sets: phrases
    ?are: {to_comprehend: {lexeme: be, inflection: [plural]}}
    ?as-many: {to_comprehend: {lexeme: as-many}}
    ?plural: {has: {cat: group, set: ?set, number: plural}}
    ?others: {has: {cat: group, set: ?other-set, number: plural}}
    ?question:
      form: ?are there ?as-many ?plural and ?others ?
      meaning: >
        ask(?q, ?answer), equal-integer(?answer, ?m, ?n), count(?m, ?set),
        count(?n, ?other-set)
      adds: {cat: question}

  quantity-cxn:
    sets: phrases
    ?group: {has: {cat: group, set: ?set, number: plural}}
    ?phrase:
      form: the number of ?group
      meaning: count(?value, ?set)
      adds: {cat: quantity, value: ?value}

  # "There is a cube; what color is it?" The topic reaches the pronoun wherever it stands.

  topic-cxn:
    sets: phrases
    ?is: {to_comprehend: {lexeme: be, inflection: [singular]}}
    ?a: {to_comprehend: {lexeme: a}}
    ?group: {has: {cat: group, set: ?set, number: singular}}
    ?antecedent: {to_comprehend: {cat: antecedent, referent: ?x}}
    ?phrase:
      form: there ?is ?a ?group ;
      meaning: unique(?x, ?set)
      adds: {cat: topic, subunits: [?antecedent]}

  topic-question-cxn:
    sets: phrases
    ?topic: {has: {cat: topic}}
    ?question: {has: {cat: question}}
    ?sentence: {form: ?topic ?question, adds: {cat: sentence}}

  # Coordination. "Both" and "and" pair off like brackets. A lone "and" joins the nearest
  # predicate, so its first conjunct has no modifier inside. A lone "and" or "or" waits until the
  # end if a "both" or an "either" may still need it.

  both-and-cxn:
    sets: phrases
    ?first:
      has: {cat: predicate, kind: [not, pair, choice], set: ?one, edge: [?m, no, ?p]}
    ?second:
      has: {cat: predicate, kind: [not, pair, choice], set: ?other, edge: ?edge}
    ?phrase:
      form: both ?first and ?second
      meaning: intersect(?set, ?one, ?other)
      adds: {cat: predicate, kind: pair, set: ?set, number: ?n, adjunct: no, edge: ?edge}

  and-cxn: &and
    sets: phrases
    root: {to_comprehend: {form: [not, 'string(?word, "both")']}}
    ?first:
      has: {cat: predicate, kind: [not, pair, choice], set: ?one, adjunct: ?a, edge: [no, no, no]}
    ?second:
      has: {cat: predicate, kind: [not, pair, choice], set: ?other, edge: [?m, ?and, ?p]}
    ?phrase:
      form: ?first and ?second
      meaning: intersect(?set, ?one, ?other)
      adds: {cat: predicate, kind: pair, set: ?set, number: ?n, adjunct: ?a, edge: [yes, yes, ?p]}

  either-or-cxn:
    sets: phrases
    ?either: {to_comprehend: {lexeme: either, inflection: [?n]}}
    ?first: {has: {cat: group, set: ?one, number: ?n}}
    ?or: {to_comprehend: {lexeme: or, inflection: [?n]}}
    ?second: {has: {cat: group, set: ?other, number: ?n, edge: ?edge}}
    ?phrase:
      form: ?either ?first ?or ?second
      meaning: union(?set, ?one, ?other)
      adds: {cat: predicate, kind: choice, set: ?set, number: ?n, adjunct: no, edge: ?edge}

  or-cxn: &or
    sets: phrases
    root: {to_comprehend: {correlative: nil}}
    ?first: {has: {cat: group, set: ?one, number: plural}}
    ?or: {to_comprehend: {lexeme: or, inflection: [plural]}}
    ?second: {has: {cat: group, set: ?other, number: plural, edge: ?edge}}
    ?phrase:
      form: ?first ?or ?second
      meaning: union(?set, ?one, ?other)
      adds: {cat: predicate, kind: choice, set: ?set, number: plural, adjunct: no, edge: ?edge}

  a-or-cxn:
    sets: phrases
    ?a: {to_comprehend: {lexeme: a}}
    ?first: {has: {cat: group, set: ?one, number: singular}}
    ?or: {to_comprehend: {lexeme: or, inflection: [singular]}}
    ?second: {has: {cat: group, set: ?other, number: singular, edge: ?edge}}
    ?phrase:
      form: ?a ?first ?or ?second
      meaning: union(?set, ?one, ?other)
      adds: {cat: predicate, kind: choice, set: ?set, number: singular, adjunct: no, edge: ?edge}

  # Groups: a nominal filters the set that its modifier stands for, or else the whole scene.

  that-is-cxn:
    sets: phrases
    ?nominal: &modified
      has: {cat: nominal, source: ?source, set: ?set, number: ?n, modified: yes}
    ?be: {to_comprehend: {lexeme: be, inflection: [?n]}}
    ?predicate: {has: {cat: predicate, set: ?source, number: ?n, edge: [?m, ?and, ?p]}}
    ?phrase:
      form: ?nominal that ?be ?predicate
      adds: &group {cat: group, set: ?set, number: ?n, edge: [yes, ?and, ?p]}

  that-has-cxn:
    sets: phrases
    ?nominal: *modified
    ?have: {to_comprehend: {lexeme: have, inflection: [?n]}}
    ?likeness: &likeness
      has: {cat: predicate, kind: likeness, set: ?source, edge: [?m, ?and, ?p]}
    ?phrase: {form: ?nominal that ?have ?likeness, adds: *group}

  nominal-place-cxn:
    sets: phrases
    ?nominal: *modified
    ?place: {has: {cat: predicate, adjunct: yes, set: ?source, edge: [?m, ?and, ?p]}}
    ?phrase: {form: ?nominal ?place, adds: *group}

  nominal-of-cxn:
    sets: phrases
    ?nominal: *modified
    ?likeness: *likeness
    ?phrase: {form: ?nominal of ?likeness, adds: *group}

  # In "Is the cube made of ..." this is a false start. But were it tried after the next one, a
  # chain of such participles would take exponential time.
  nominal-made-of-cxn:
    sets: phrases
    ?nominal: *modified
    ?make: {has: {cat: predicate, kind: make, set: ?source, edge: [?m, ?and, ?p]}}
    ?phrase:
      form: ?nominal ?make
      adds: {cat: group, set: ?set, number: ?n, edge: [yes, ?and, yes]}

  unmodified-cxn:
    sets: phrases
    ?nominal: {has: {cat: nominal, source: ?scene, set: ?set, number: ?n, modified: no}}
    ?phrase:
      form: ?nominal
      meaning: get-context(?scene)
      adds: {cat: group, set: ?set, number: ?n, edge: [no, no, no]}

  and-beside-both-cxn:
    <<: *and
    only: comprehension
    root: {to_comprehend: {form: 'string(?word, "both")'}}

  or-beside-either-cxn:
    <<: *or
    only: comprehension
    root: {to_comprehend: {correlative: either}}
