"""Profiling both sides of a case, and finding the functions that gained."""
