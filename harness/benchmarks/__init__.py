"""Command mode: a project's own benchmarks, run in paired rounds."""
