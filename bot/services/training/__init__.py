"""Builds pretrained models from files, and writes models out again."""
