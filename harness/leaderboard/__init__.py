"""Measuring any number of engines, and ranking them."""
