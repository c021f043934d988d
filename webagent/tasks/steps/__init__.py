"""Playing the steps of one task file in one browser session."""
