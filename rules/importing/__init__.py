"""Creatures and units from the files that referees keep, and a bestiary as a file."""

from rules.core import limits
from rules.core.errors import RuleError
from rules.documents.sheets import HeaderError
from rules.documents.text import as_text
from rules.documents.workbooks import is_workbook
from rules.importing import spreadsheet
from rules.importing.entries import (
    BARE_NUMBER_GAMES,
    IS_AC,
    IS_BONUS,
    IS_SCORE,
    STOPS_DAMAGE,
    Answers,
    Question,
    QuestionError,
)
from rules.importing.findings import Findings
from rules.importing.records import FIELDS, MOST_RECORDS, Record, too_many
from rules.importing.spreadsheet import write_files
from rules.importing.units import read_units

__all__ = [
    "BARE_NUMBER_GAMES",
    "IS_AC",
    "IS_BONUS",
    "IS_SCORE",
    "STOPS_DAMAGE",
    "Findings",
    "Question",
    "QuestionError",
    "read",
    "read_units",
    "write_files",
]

_MOST_PROBLEMS_TOLD = 10
_OF_A_CREATURE = ("hp", "hit dice", "ac", "armor", "morale", "members", "text")


def read(source: bytes | str, answers: Answers | None = None) -> Findings:
    """Read an upload or pasted text. Raises QuestionError for an answer that it still needs."""
    # These load late, so that only the process that reads files pays for them.
    from rules.importing import programs

    findings, answers = Findings(), answers or {}
    if isinstance(source, bytes) and is_workbook(source):
        records = spreadsheet.records(source, findings)
    else:
        text = as_text(source)
        records = programs.records(text, findings.passed_over) or _table_or_blocks(text, findings)
    if len(records) > MOST_RECORDS:
        raise too_many()
    for record in records:
        findings.add(record, answers)
    if len(findings.entries) > limits.BESTIARY_ENTRIES:
        raise too_many()
    if not findings.entries:
        raise RuleError(
            "\n".join(["Nothing was imported.", *findings.problems[:_MOST_PROBLEMS_TOLD]])
            if findings.problems
            else "I found no creatures. A table needs a header row with a Name column, and rows "
            "under it. A stat block looks like this: Bandit: AC 6, HD 1, hp 4, ML 8"
        )
    return findings


def _table_or_blocks(text: str, findings: Findings) -> list[Record]:
    """A block's table of scores or attacks, or a lone "Name", can look like a header."""
    from rules.importing import stat_blocks

    rows, unnamed, unread = [], None, list[str]()
    try:
        rows = spreadsheet.records(text, findings)
    except HeaderError as error:
        unnamed = error
    is_table = any(FIELDS[key] in _OF_A_CREATURE for row in rows for key, _ in row.values)
    if not is_table and (blocks := stat_blocks.records(text, unread)):
        findings.passed_over = unread
        return blocks
    if unnamed:
        raise unnamed
    return rows
