"""The names of the files in a server's log, by which the server deletes old ones and an import knows them."""

import re
from datetime import date

_NAME = re.compile(r"intentry-(\d{4}-\d\d-\d\d)-[0-9a-f]{16}\.jsonl")


def log_file_name(day: date, tag: str) -> str:
    """`tag` is 16 hexadecimal digits, which keep two servers out of each other's files."""
    return f"intentry-{day}-{tag}.jsonl"


def logged_day(name: str) -> str | None:
    """As in 2026-03-31, or None if the name is not that of a log's file."""
    return found[1] if (found := _NAME.fullmatch(name)) else None
