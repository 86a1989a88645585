"""A package, so that the browser closes after these tests and before any that fork."""
