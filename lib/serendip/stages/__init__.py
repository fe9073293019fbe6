"""Stages read tables, call the functions of the layers below and write tables."""
