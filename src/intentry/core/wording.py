"""Small helpers for messages."""


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """For example "1 intent" or "1,205 families"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
