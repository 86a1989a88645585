"""Grammar files: the YAML that people write, and the Open FCG Exchange Format.

Start with `authoring.py` or `ofef.py`.
"""
