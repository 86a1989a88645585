"""Fluid Construction Grammar's commands: `parse`, `formulate`, `bootstrap` and `strategies`.

Each is in the module of its name. `inputs.py`, `options.py` and `outputs.py` serve them all.
"""
