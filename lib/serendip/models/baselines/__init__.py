"""The trained recommenders that DISCOVERY is compared with."""
