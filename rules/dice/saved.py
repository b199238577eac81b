"""Saved rolls: what may be saved, and writing their names out in full."""

from collections.abc import Mapping

from rules.dice.labels import ADVANTAGE
from rules.dice.parser import parse
from rules.dice.scanner import WORD_END, AmbiguousRollError, NotationError, Scanner, pattern
from rules.dice.tree import Constant, Pool
from rules.errors import RuleError
from rules.names import clean_name, fold

_NOTATION = pattern(rf"d[\d%f]|{ADVANTAGE}|(?:floor|ceil|round|abs|min|max|x)\Z")
_PUNCTUATION = frozenset("+*/()[]{},;#!<>=≤≥×÷")
_REPEAT_MARK = pattern(r"(?:(?<=\d)x\s*)?")
_NAME_END = pattern(rf"{WORD_END}|(?=-)")
_ARITHMETIC_BEHIND = pattern(r".*[-+*/({,<>=≤≥]\s*\Z")
_ARITHMETIC_AHEAD = pattern(r"\s*(?:[-+*/<>=≤≥]|x\s*\d)")
_ADJUSTMENT_AHEAD = pattern(r"\s*[-+]")
_STATEMENT_END = pattern(r"\s*(?:[;#]|\Z)")


def roll_name(typed: str) -> str:
    """Return a name for a saved roll, refusing one that would be read as notation."""
    name = clean_name(typed)
    if not name[0].isalpha() or _PUNCTUATION & set(name) or _NOTATION.match(fold(name)):
        raise RuleError(
            "A saved roll's name starts with a letter and cannot look like dice or arithmetic. "
            "This works: sneak attack"
        )
    return name


def is_notation(text: str) -> bool:
    """Tell if text stands by itself, with no saved roll to look up."""
    try:
        parse(text)
    except RuleError as error:
        return isinstance(error, AmbiguousRollError)
    return True


def expand(text: str, saved: Mapping[str, str]) -> str:
    """Write out the saved names in a roll. `saved` maps names to dice.

    A name is looked for only where the parser is stuck, so one in a comment stays a word.
    """
    dice = {fold(name): roll for name, roll in saved.items()}
    if whole := dice.get(fold(text)):
        return whole if parse(whole)[-1].comment else f"{whole} # {text.strip()}"
    while True:
        try:
            parse(text)
        except NotationError as error:
            if longer := _expand_at(text, error.place, dice):
                text = longer
                continue
        except AmbiguousRollError:
            pass  # the answer to the question comes back through here
        return text


def _expand_at(text: str, place: int, dice: Mapping[str, str]) -> str | None:
    scanner = Scanner(text)
    scanner.at = place
    scanner.take(_REPEAT_MARK)
    start, plain = scanner.at, scanner.text
    for end in range(min(len(text), start + max(map(len, dice), default=0)), start, -1):
        name = text[start:end]
        if _NAME_END.match(plain, end) and name == name.strip() and fold(name) in dice:
            term = _as_term(name, dice[fold(name)], plain[:start], plain[end:])
            return text[:start] + term + text[end:]
    return None


def _as_term(name: str, dice: str, before: str, after: str) -> str:
    first, *others = statements = parse(dice)
    source = "; ".join(statement.source.strip() for statement in statements)
    if not before.rpartition(";")[2].strip() and _STATEMENT_END.match(after):
        return source
    if not others and first.repeats == 1:
        opens = not _ARITHMETIC_BEHIND.match(before)
        if opens and not _ARITHMETIC_AHEAD.match(after):
            return source
        if not first.check:
            # Brackets would make "pool>=8" a total, and "3/dx" a division.
            node = first.expression
            bare = isinstance(node, Constant) or (isinstance(node, Pool) and node.success is None)
            return f"{source} " if bare else f"({source})"
        if first.check.roll_under and opens and _ADJUSTMENT_AHEAD.match(after):
            return source
    raise RuleError(f"“{name}” is {source}, which cannot be part of a larger roll. Roll it alone.")
