"""Bytes that a person saved, as text."""

from bs4 import UnicodeDammit

from rules import RuleError

# Workbooks (xlsx, ods, xls), PDF and pictures.
_NOT_TEXT = (
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"RIFF",
)


def decode(data: bytes) -> str:
    # This follows a byte-order mark, or else tries these in order. It never guesses.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if data.startswith(_NOT_TEXT) or text is None or "\0" in text:
        raise RuleError(
            "That is a workbook, a picture or some other file that I can't read as text. "
            "In your spreadsheet, save as CSV, and import that."
        )
    return text
