"""Measuring: workers, paired rounds, and the order in which the budget is spent."""
