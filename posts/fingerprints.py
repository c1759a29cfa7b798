"""Short names for states: keys in the cache, and what an editor was opened from."""

from hashlib import blake2s


def fingerprint(*facts: object) -> str:
    """Each fact's `repr` must show all of it, as those of strings, numbers and times do."""
    return blake2s(repr(facts).encode(), digest_size=16).hexdigest()
