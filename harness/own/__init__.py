"""A project's own benchmarks, run in paired rounds."""
