"""Short digests of texts."""

import hashlib


def short_hash(text: str) -> int:
    """64 bits, which the databases and numpy all hold as one integer."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
