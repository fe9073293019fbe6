"""Answers from a finished warehouse. On a folder they need no JVM."""
