"""Pointing at an element, and comparing data. Pure."""
