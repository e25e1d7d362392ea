"""Bots against each other, with no server. Like the engine, it needs no Django."""
