"""Training with constructions: `convert`, `compare` and `crossvalidate`, each in its own module."""
