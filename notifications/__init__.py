"""The feed, streams and the outbox. `games` registers its feed types here at start-up."""
