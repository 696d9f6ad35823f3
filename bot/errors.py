"""The error that users see."""


class BabbleError(Exception):
    """A problem that its reader can fix. The message names the cause and the remedy."""
