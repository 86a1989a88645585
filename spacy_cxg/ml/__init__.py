"""Torch modules and their Thinc adapters. Importing this package does not import torch."""

from .hypergraph.attention import Attention, read_attention, read_embeddings

__all__ = ["Attention", "read_attention", "read_embeddings"]
