"""Takes regions to the executors and makes lists there, with the same guards and evidence for every model."""
