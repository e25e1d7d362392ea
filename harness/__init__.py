"""The service as real processes on loopback, for the tests and the benchmarks. Not shipped."""
