"""Bytes that a person saved, as text."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

from rules.core.errors import RuleError

# Other kinds of file are known by their zero bytes.
_PDF_OR_PICTURE = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff")
# What is copied for each space from a PDF that Word for Mac made, such as the SRD 5.1.
_SPACE_IN_A_PDF = "\t\r \xa0"
_COLOR = re.compile(r"\x1b\[[\d;]*m")  # as a terminal has it, and Discord's ansi blocks


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit  # late, since it takes 3 MB and uploads are read in the worker

    # This follows a byte-order mark, or else tries these in order, so valid UTF-8 is always read
    # as UTF-8. charset-normalizer ranks by likelihood even when held to these encodings, and
    # took a short UTF-8 sheet with one Cyrillic name for Windows-1252.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if data.startswith(_PDF_OR_PICTURE) or text is None or "\0" in text:
        raise RuleError(
            "That is a PDF, a picture or some other file that I can't read as text. "
            "Paste its text or, in your spreadsheet, save as CSV."
        )
    return text


def as_text(source: bytes | str) -> str:
    """Return an upload's text, or what was pasted."""
    text = (decode(source) if isinstance(source, bytes) else source).removeprefix("\ufeff")
    text = _COLOR.sub("", text)
    # A plain space after one of those ends a table's cell.
    return text.replace(f"{_SPACE_IN_A_PDF} ", "   ").replace(_SPACE_IN_A_PDF, " ")


def stretches(lines: Iterable[int], is_meant: Callable[[int], bool]) -> str:
    """List some of these lines as "3, 7-12". A number that is not among them breaks no stretch."""
    runs = (list(run) for meant, run in groupby(lines, is_meant) if meant)
    return ", ".join(f"{run[0]}" + f"-{run[-1]}" * (run[-1] > run[0]) for run in runs)
