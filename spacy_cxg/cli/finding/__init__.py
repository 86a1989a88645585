"""Finding constructions: the commands `extract` and `count`, each in the module of its name."""
