"""Plain instructions matched to a page by rule: exact about data, easy about phrasing."""
