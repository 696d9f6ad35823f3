"""Babble: a Discord bot that learns how each channel talks."""
