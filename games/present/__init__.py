"""The allow-lists: all that leaves the service about a game is built here, by naming it."""
