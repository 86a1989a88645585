"""Getting a grammar: `induce`, `tagger` and `download`, each in the module of its name."""
