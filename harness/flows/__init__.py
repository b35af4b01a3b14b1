"""What each command does, from its options to a run. Nothing here prints results."""
