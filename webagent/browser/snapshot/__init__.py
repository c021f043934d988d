"""A live page read into a tree."""
