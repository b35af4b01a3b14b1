"""The stored run: what was measured, and its files."""
