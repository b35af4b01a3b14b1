"""What every command shares: its options, printing its result, and the process that it owns."""
