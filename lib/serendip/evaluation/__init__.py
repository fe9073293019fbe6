"""Splits check-ins into training and test, and scores lists against the test part."""
