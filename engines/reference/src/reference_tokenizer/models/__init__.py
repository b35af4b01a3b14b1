"""Models turn one word into ids."""
