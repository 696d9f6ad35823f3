"""The n-gram engine: segments, the walk and the ranking."""
