"""Many tasks through the runner: planning, workers and results."""
