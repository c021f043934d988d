"""What users write: task files, and the rows that they run over."""
