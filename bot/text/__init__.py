"""Text: tokens, match keys and markup."""
