"""A bestiary as a table."""

import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec import convert

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold
from rules.documents.sheets import Row, guard, read_table, write_rows
from rules.formats import format_3
from rules.importing import fifth_edition
from rules.importing.findings import Findings
from rules.importing.old_school import SHADOWDARK_LETTERS
from rules.importing.records import FIELDS, MOST_RECORDS, Fields, Record, plain, too_many
from rules.stats import ABILITIES, StatBlock, read_stats

HEADER = (
    *("Name", "HP", "Morale", "Armor", "Initiative", "Side"),
    *("XP", "AC", "Attacks", "Saves", "Resist", "Members"),
    *("Traits", "Counters", "Checks", "Leader", "Notes"),
)
_VERSION_2 = HEADER[: HEADER.index("Traits")]

_QUOTED_HEADER = '"Name","HP","Morale","Armor","Initiative","Side"'
_ONCE_FREER = {"attacks", "initiative", "resist", "saves"}
_SAVES = [f"{ability} save" for ability in ABILITIES]


def write_files(entries: Iterable[StatBlock]) -> list[bytes]:
    """Return CSV that is read back unchanged, in files that are each small enough to upload."""
    header = write_rows([HEADER]).encode("utf-8-sig")  # Excel needs the mark to read UTF-8
    files = [bytearray(header)]
    for entry in entries:
        # A spreadsheet would take 6-9 for a date.
        cells = entry.given | {"hp": re.sub(r"^(\d+)-(\d+)$", r"\1 to \2", str(entry.hp or ""))}
        row = write_rows([[cells.get(heading.lower(), "") for heading in HEADER]]).encode()
        if len(files[-1]) + len(row) > limits.UPLOAD_BYTES:
            files.append(bytearray(header))
        files[-1] += row
    return list(map(bytes, files))


def records(source: bytes | str, findings: Findings) -> list[Record]:
    """Return a record for each row, or none if there is no table."""
    is_quoted = isinstance(source, str) and source.startswith(_QUOTED_HEADER)
    if isinstance(source, str) and is_quoted:
        # Version 1 did not mark a creature that is called Total.
        source = re.sub(r'(?m)^"(.{1,50}?)",', lambda cell: f'"{_marked(cell[1])}",', source)
    if not (table := read_table(source, FIELDS)):
        return []
    # Without the rest of the six, D and S are as likely to be damage or saves.
    if set(map(fold, table.header)) >= set(SHADOWDARK_LETTERS):
        table = read_table(source, FIELDS | {key: key for key in SHADOWDARK_LETTERS}) or table
    if len(table.rows) > MOST_RECORDS:
        raise too_many()
    findings.passed_over += table.passed_over
    found = list(map(_record, table.rows))
    if is_quoted or tuple(table.header) in (HEADER, _VERSION_2):
        for record in found:
            record.entry = _as_exported(record)
            # A spreadsheet program would have dropped the quotes, so this is as Mettle wrote it.
            if is_quoted and not record.entry and tuple(table.header) != HEADER:
                _upgrade(record)
        return found
    if any(map(_has_a_negative_score, found)):
        # These columns hold modifiers, and a spreadsheet drops their plus signs.
        for record in found:
            record.values = [(key, _as_modifier(key, text)) for key, text in record.values]
    if any(map(_has_a_zero_for_no_save, found)):
        findings.doubts.append(
            "A save of 0 seems to mean that none is listed, so I used the ability's modifier. "
            "Check any creature whose save really is +0."
        )
        for record in found:
            record.values = [each for each in record.values if not _is_zero_save(*each)]
    return found


def _marked(name: str) -> str:
    return name if name.startswith("'") else guard(name)


def _as_exported(record: Record) -> StatBlock | None:
    """Mettle's own notation needs no interpreting, unless a person has added to it."""
    typed = {key: text for key, text in record.values if text}
    if typed.keys() <= set(StatBlock.__struct_fields__):
        with suppress(RuleError):
            return read_stats({"name": "", **typed}).over(StatBlock())
    return None


def _upgrade(record: Record) -> None:
    """Read an older export's row as the database's upgrade does."""
    typed = {key: text for key, text in record.values if text}
    with suppress(RuleError):
        read_stats({"name": ""} | {key: typed[key] for key in typed.keys() - _ONCE_FREER})
        record.entry = convert(format_3.stats(typed), StatBlock).over(StatBlock())
        record.doubts += [f"This is kept as a note. {each}" for each in record.entry.notes]


def _record(row: Row) -> Record:
    """A cell may hold actions or a whole block. The other columns win over it."""
    from rules.importing import stat_blocks  # late, since only the worker needs it

    cells = [(key, text) for key, text in row.cells if key in FIELDS]
    record = Record(row.place, cells, problem=row.problem)
    if modifiers := {key: plain(text) for key, text in row.cells if key not in FIELDS}:
        listed = (f"{key} +{modifiers.get(key, '')}" for key in SHADOWDARK_LETTERS)
        record.lines = [re.sub(r"\+(?=[-+])", "", ", ".join(listed))]  # as a block has them
        if not all(re.fullmatch(r"[-+]?\d", text) for text in modifiers.values()):
            record.lines, record.doubts = [], ["Its saves are left out. They need six modifiers."]
    for key, text in cells:
        if FIELDS[key] == "text" and text:
            given = {FIELDS[key] for key, text in cells if text}
            block = next(iter(stat_blocks.records(text, [])), None) if key != "actions" else None
            more = [each for each in block.values if FIELDS[each[0]] not in given] if block else []
            record.values = record.values + more
            record.prose = block.prose if block else ["Actions", *map(plain, text.splitlines())]
            record.lines = block.lines if block else record.prose
            record.sort = block.sort if block else ""
    return record


def _has_a_negative_score(record: Record) -> bool:
    return any(
        FIELDS[key] in ABILITIES and re.match(r"[-−]\d", text) for key, text in record.values
    )


def _as_modifier(key: str, text: str) -> str:
    return f"+{text}" if FIELDS[key] in ABILITIES and text.isdecimal() else text


def _is_zero_save(key: str, text: str) -> bool:
    return text == "0" and FIELDS[key] in _SAVES


def _has_a_zero_for_no_save(record: Record) -> bool:
    """A save is never below its ability's modifier."""
    zeros = [key[:3] for key, text in record.values if _is_zero_save(key, text)]
    try:
        modifiers = fifth_edition.modifiers(Fields(record)) if zeros else {}
    except RuleError:  # which is reported when the entry is read
        return False
    return any(modifiers.get(ability, 0) > 0 for ability in zeros)
