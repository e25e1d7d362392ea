"""The allow-lists for feed items, webhooks and deliveries."""
