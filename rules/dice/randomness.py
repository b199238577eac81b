"""Where the faces of dice come from."""

import secrets
from collections.abc import Callable

# rng(count, sides) gives `count` faces, each from 1 to `sides`.
Rng = Callable[[int, int], list[int]]

_WORDS = 2**32


def system_rng(count: int, sides: int) -> list[int]:
    """Roll dice from the operating system's randomness, every face exactly as likely."""
    # The last few 32-bit words would favor the low faces, so they are drawn again.
    fair_words = _WORDS - _WORDS % sides
    faces: list[int] = []
    while missing := count - len(faces):
        for word in memoryview(secrets.token_bytes(4 * missing)).cast("I"):
            if word < fair_words:
                faces.append(word % sides + 1)
    return faces
