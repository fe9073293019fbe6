"""Makes lists on the executors, with the same guards and evidence for every model."""
