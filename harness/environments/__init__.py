"""Building a side once, into a cached environment of its own."""
