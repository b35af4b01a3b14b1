"""How the time and memory of every command grow with its input."""
