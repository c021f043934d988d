"""A page as a tree, its lines, its chunks and their gists. Pure: no I/O and no model."""
