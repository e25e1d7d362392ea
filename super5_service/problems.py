"""The released home of the API's errors, which are defined in `core.problems`."""

from core.problems import KINDS, Kind, Problem, invalid, invalid_fields, unavailable

__all__ = ["KINDS", "Kind", "Problem", "invalid", "invalid_fields", "unavailable"]
