"""From a run to verdicts."""
