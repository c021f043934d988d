"""The judge: a small cross-encoder that says whether one text means another. `benchmarks/judge` trains it."""
