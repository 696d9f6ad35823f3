"""Studies a text: random writing, n-gram tables, comparisons, characteristic phrases and charts."""
