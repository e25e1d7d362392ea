"""The private PostgreSQL and broker that `super5 serve` and the tests run. No Django here."""
