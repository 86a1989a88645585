"""The compiled unifier. `_kernel.pyx` includes its parts in reading order."""
