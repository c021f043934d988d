"""Two small networks, which choose a control and the text for a field, and what they are told."""
