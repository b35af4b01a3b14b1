"""Finding the commit or release at which a case got worse."""
