"""A sentence to moves: the grammar, the judge that verifies the rest, and the suggestions of a stop."""
