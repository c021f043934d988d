"""A task file from a job that is done by hand."""
