"""The Python worker. It runs in the engine's environment: Python 3.9 and up, the standard library only."""
