"""Reads the files that people bring: prose, JSON Lines and Discord exports. Start at `discover`."""
