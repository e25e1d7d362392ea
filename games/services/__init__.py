"""Every write. Whoever changes a game does so inside `writer.locked`."""
