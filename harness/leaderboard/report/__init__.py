"""What a leaderboard's report says, and the formats that need more than that."""
