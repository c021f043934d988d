"""Finding and starting a browser, and what it opens with."""
