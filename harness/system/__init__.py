"""Plumbing on the machine: the cache folder and child processes."""
