"""The base of every refusal."""


class RuleError(Exception):
    """A request that cannot be carried out. Its text is plain, and fit to show to a player."""
