"""Plumbing that every other package uses. It knows no model."""
