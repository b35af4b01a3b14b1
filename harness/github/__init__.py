"""The pull request check on GitHub Actions. The YAML in `.github/` only calls this."""
