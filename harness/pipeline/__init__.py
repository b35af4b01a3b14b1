"""From a request to a run: plan the sides, build them and measure. Nothing here prints results."""
