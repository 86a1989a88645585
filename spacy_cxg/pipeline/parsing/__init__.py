"""The `cxg_parser` component: its training, and the parses and spans that it leaves on a doc.

Start with `parser.py`. Every pipeline imports `parses.py`, so nothing is imported here.
"""
