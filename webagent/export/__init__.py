"""A recorded task as a plain test for pytest-playwright."""
