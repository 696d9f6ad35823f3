"""The errors that users see."""


class BabbleError(Exception):
    """A problem that its reader can fix. The message names the cause and the remedy."""


class Refusal(Exception):
    """A request that the bot turns down. `key` names the explanation in the message catalogues."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key, self.values = key, values
