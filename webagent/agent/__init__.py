"""`Tab`, and what it is made of: the verbs, the step loops, the checks and the trajectory."""
