"""A player's character from the sheet that they keep elsewhere, and as a file."""

import re
from collections.abc import Mapping

from rules.core.errors import RuleError
from rules.core.names import fold, tidy
from rules.core.values import Value
from rules.documents.structures import at, read_json, read_yaml
from rules.documents.text import as_text
from rules.games import GAMES, NO_GAME, Game, GameKey
from rules.importing.characters.draft import Draft, Question
from rules.importing.characters.updating import Change, changes, to_catch_up, updated
from rules.stats import STATS, StatBlock, read_stats

__all__ = ["Change", "Question", "Reading", "changes", "read", "to_catch_up", "updated", "write"]

_HEADER = "# A character from Mettle"
_NOT_A_CHARACTERS = ("morale", "members", "side")
_A_LINE_EACH = ("attacks", "traits", "notes")
_FOUNDRY_YAML = re.compile(r"^(?:system|data):\s*$", re.MULTILINE)
_LONGEST_TEXT = 50_000


class Reading(Value, frozen=True):
    sheet: StatBlock
    is_export: bool = False  # and so the whole character, as their player wants them
    wounds: int = 0
    worked_out: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def write(sheet: StatBlock) -> str:
    """Return text that is read back unchanged."""
    lines = [_HEADER]
    for stat, text in sheet.given.items():
        items = map(str, sheet.values[stat]) if stat in _A_LINE_EACH else [text]
        lines += (f"{stat}: {item}" for item in items)
    return "\n".join(lines) + "\n"


def _as_exported(text: str) -> StatBlock:
    typed = {"name": ""}
    for line in filter(str.strip, text.splitlines()[1:]):
        label, _, value = line.partition(":")
        if (stat := fold(label)) not in STATS or stat in _NOT_A_CHARACTERS:
            raise RuleError(
                f"I can't tell which stat “{tidy(line)[:80]}” gives. Begin with one, as in hp: 14"
            )
        typed[stat] = f"{typed.get(stat, '')}\n{value}".strip()
    return read_stats(typed).over(StatBlock())


def _read_data(data: object, draft: Draft) -> None:
    from rules.importing.characters import beyond, foundry

    character = at(data, "character") or (at(data, "data.stats") and at(data, "data")) or data
    try:
        if at(character, "modifiers") and at(character, "stats"):
            beyond.Character(character, draft).read()
        elif at(data, "type") == "character" and (
            at(data, "system.skills") or at(data, "data.skills")
        ):
            foundry.Actor(data, draft).read()
        else:
            raise RuleError("That is no character from D&D Beyond, or from Foundry's dnd5e.")
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError):
        raise RuleError(
            "That file lacks some part of a character. Export it again, or paste the sheet."
        ) from None


def read(
    source: bytes | str, game: Game = NO_GAME, answers: Mapping[str, str] = {}
) -> Reading | Question:
    """Read a file or pasted text, at a table of this game. `answers` is by question."""
    # The readers load late, so that only the process that reads files pays for their patterns.
    from rules.importing.characters import pasted, pdf

    draft = Draft(answers)
    if isinstance(source, bytes) and source.startswith(b"%PDF"):
        pasted.read(pdf.as_text(source, draft.passed_over), draft, GAMES[GameKey.FIFTH])
    elif fold((text := as_text(source).strip("` \t\r\n"))[: len(_HEADER)]) == fold(_HEADER):
        return Reading(_as_exported(text), is_export=True)
    elif (data := read_json(text)) is not None:
        _read_data(data, draft)
    elif _FOUNDRY_YAML.search(text):
        _read_data(read_yaml(text), draft)
    elif len(text) > _LONGEST_TEXT:
        raise RuleError(f"A sheet can have at most {_LONGEST_TEXT:,} characters.")
    else:
        pasted.read(text, draft, game)
    if draft.question:
        return draft.question
    sheet = draft.finish()
    if not sheet.name:
        raise RuleError(f"That name won't do. {draft.left_out[0]}")
    if not (sheet.hp and (sheet.ac or draft.game is GAMES[GameKey.HEROES])):
        draft.left_out.insert(0, f"I found no {'AC' if sheet.hp else 'hit points'}.")
    remarks = (draft.worked_out, draft.left_out, draft.passed_over, draft.doubts)
    return Reading(
        sheet, False, draft.wounds, *(tuple(filter(None, dict.fromkeys(x))) for x in remarks)
    )
