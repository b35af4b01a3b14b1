"""Plumbing on the machine: the cache, child processes, and their logs."""
