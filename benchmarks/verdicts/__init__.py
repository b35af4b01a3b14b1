"""How often the harness and its peers reach the right verdict, and how soon. See docs/figures.md."""
