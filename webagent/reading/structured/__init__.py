"""Extraction with no model: lists and labelled values, read by the structure of the page."""
