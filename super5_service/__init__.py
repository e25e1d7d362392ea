"""The wiring: settings, routes, the schema, health, metrics and the `super5` command."""
