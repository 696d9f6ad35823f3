"""Finds what must be erased, removes it from every file, and shows members what is left."""
