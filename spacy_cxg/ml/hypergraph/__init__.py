"""R-HGAT as a Thinc layer, with a text's constructions as its hyperedges.

Start with `layer.py`. The equations are in `ml/rhgat.py`.
"""
