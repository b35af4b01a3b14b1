"""What users write: harness.toml, engine recipes, and quantities such as `2%`."""
