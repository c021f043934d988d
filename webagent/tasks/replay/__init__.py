"""Recording what a step came to, finding its elements again, and healing when they are gone."""
