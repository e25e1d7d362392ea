"""Telling people, and telling workers, that something has happened."""
