"""The benchmark and regression gate for tokenizers."""
