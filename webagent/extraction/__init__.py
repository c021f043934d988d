"""Lists, values and their forms."""
