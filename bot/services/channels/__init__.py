"""Each channel's model: its files, the cache of open ones, and replies from them."""
