"""The store: messages and settings in SQL. Every index can be rebuilt from it."""
