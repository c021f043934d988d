"""The handlers of the verbs, one kind of action a file. Each script is its namesake's half in the page."""
