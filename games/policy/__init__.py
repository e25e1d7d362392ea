"""Clocks, standing orders and bots. Pure: the time and randomness are passed in."""
