"""A game in the operator's own Python file, with the modules and the data beside it."""
