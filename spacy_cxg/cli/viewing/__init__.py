"""Looking at constructions: `render`, `constructicon` and `classes`, each in its own module."""
