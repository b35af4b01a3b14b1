"""Recorded results over many commits or releases, and what they show."""
