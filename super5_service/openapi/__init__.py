"""The OpenAPI document: requests from the serializers, answers from the TypedDicts."""
