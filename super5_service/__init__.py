"""What holds the service together: settings, the HTTP plumbing and the `super5` command."""
