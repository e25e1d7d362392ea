"""The conventions that every route shares: parsing, errors, lists and the schema."""
