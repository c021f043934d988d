"""What confines a run: its hosts and its secrets."""
