"""Django's PostgreSQL backend, made ready for poolers and failovers."""
