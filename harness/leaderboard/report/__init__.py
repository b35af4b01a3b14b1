"""A leaderboard in each format: one module a format."""
