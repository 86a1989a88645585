"""The neural models: torch modules, and the layers that adapt them to Thinc.

Start with `architectures.py`, which registers them. `rhgat.py` has the paper's equations, and
`hypergraph/` applies them to docs. `wordpieces/` has the models over a pretrained encoder, and
`heuristics/` the parser's networks. Importing this package does not import torch.
"""

from .hypergraph.attention import Attention, read_attention, read_embeddings

__all__ = ["Attention", "read_attention", "read_embeddings"]
