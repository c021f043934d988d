"""What words say: instructions, data and phrasing. Pure: no I/O and no browser."""
