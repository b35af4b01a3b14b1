"""Unicode as `tokenizers` knows it, whatever versions Python and `regex` carry."""
