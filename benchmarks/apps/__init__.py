"""Whole jobs on real apps, judged by each app's own database and files."""
