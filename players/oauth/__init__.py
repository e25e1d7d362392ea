"""OAuth 2 for third-party apps. docs/apps.md is its guide."""
