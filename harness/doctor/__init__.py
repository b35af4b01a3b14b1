"""What identical code shows about this machine."""
