"""The fault drill: `python -m benchmarks.drill`. docs/operating.md describes it."""
