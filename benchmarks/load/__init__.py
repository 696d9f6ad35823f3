"""Measures the whole bot under load, one measure a module: `python -m benchmarks.load.NAME --help`."""
