"""Suites, their data, and the input that each case is given."""
