"""One file an output format. Renderers compute nothing."""
