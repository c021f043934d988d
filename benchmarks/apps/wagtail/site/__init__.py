"""The Django app that is copied into the Wagtail site. It runs in Wagtail's environment, not in ours."""
