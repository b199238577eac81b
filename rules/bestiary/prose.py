"""The band that running text names, such as a row of a table of wandering monsters."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rules.bestiary.bands import known_band
from rules.bestiary.lookup import Lookup
from rules.core.errors import RuleError
from rules.core.grouping import grouped
from rules.core.names import fold, plural, singular
from rules.documents.quantities import COUNT, COUNT_IN_WORDS, read_count

_TOKEN = re.compile(
    rf"(?P<count>(?<![\w.,])(?:{COUNT}|{COUNT_IN_WORDS})(?:x|(?![\w'’%-]|[.,]\d)))|\w[\w'’-]*+|\S",
    re.IGNORECASE,
)
_TITLE = r"[A-Z][^\W\d_]*+(?:[ -][A-Z][^\W\d_]*+){0,2}"
_AS_LISTED = re.compile(
    rf"(?P<noun>{_TITLE})(?:, (?P<sort>{_TITLE}))?(?: \([^()]*+\))??(?: ?\(| (?=\d*d))"
    rf"(?P<count>(?i:{COUNT}))\)?"
)
_STAT = re.compile(r"[A-Z]{2,3}\d*")  # such as MR or HD4
_LINKS = """
    without by of in on at to from for as near into over under around through the
    that who which is are was were has have it its their his her this led each but if per then
    because while when where they will can may frozen hidden broken fallen
"""
_NO_CREATURES = """
    gp sp cp pp ep gold silver copper platinum electrum coin piece gem jewel potion scroll arrow
    bolt ration torch item treasure hp hd xp ac dc hit damage point level round turn minute hour day
    week month year time feet foot ft yard mile lb pound table roll page ml mv sv morale
"""
_GROUPS = "pack patrol band warband gang herd flock horde mob troop tribe party raiders ambush"
_LETTERS = {"-": _LINKS, "J": "and or plus with", "U": _NO_CREATURES, "G": _GROUPS}
_KINDS = {word: letter for letter, words in _LETTERS.items() for word in words.split()}
_LONGEST_NAME = 7  # tokens
_SHORTEST_SLIP = 6  # letters. A rope is no Roper

# Each token is a letter: a Count, a Known name, a Unit of something else, a Group, a Joining word,
# a Participle, another Word, a mark as itself, or a dash for a word that ends a phrase.
_PHRASE = re.compile(
    r"""(?: (?P<before>C(?![WP]?U)) \)? )? (?:
        (?:(?P<sort>[WPK])(?:(?<!K),(?=[WP]))?){0,3} (?P<known>K) (?P<more>G|W{0,2})
        | (?P<unknown> [WP]{0,2}W ) (?!P*+U)
    ) (?: (?: \( | [:,]?(?=C$) ) (?P<after>C) (?=[),]|K\W|$) )?""",
    re.VERBOSE,
)


class Band(NamedTuple):
    text: str  # as /add takes it
    is_sure: bool  # nothing in the text was passed over or guessed at
    unknown: list[str]  # the names that no bestiary has


class _Kind(NamedTuple):
    how_many: str
    name: str
    is_a_guess: bool = False  # no part of its name is a creature's


class _Words(NamedTuple):
    """The parts of a phrase."""

    before: str
    sort: str
    known: str
    more: str
    unknown: str
    after: str

    @property
    def has_article(self) -> bool:
        return fold(self.before) in ("a", "an")

    @property
    def how_many(self) -> str:
        text = self.after if self.has_article and self.after else self.before or self.after
        return read_count(text) or read_count(text[:-1]) or ""  # as in 3x


class _Token(NamedTuple):
    kind: str
    start: int
    end: int


def band_named_in(text: str, remarks: str, lookup: Lookup, *, guesses: bool) -> Band | None:
    """Remarks may add to the text's band. With `guesses`, a name in them alone can be unknown."""
    text = text.strip(" .!")
    whole = [_Kind(count, name) for count, name in known_band(text, lookup)]
    kinds = whole or list(_phrases(text, lookup, is_first=True))
    listed = _AS_LISTED.fullmatch(text)
    # "Spider, Crab (1d4)" is one kind, even where both are known.
    if listed and len(whole) != 1 and (listed["sort"] or all(x.is_a_guess for x in kinds)):
        name = f"{listed['sort'] or ''} {listed['noun']}".strip()
        is_a_thing = _KINDS.get(singular(fold(name).split()[-1])) == "U"
        kinds = [] if is_a_thing else [_Kind(read_count(listed["count"]) or "", name, True)]
    elif listed and not whole and len(kinds) == 1:  # as in "Goblin (C) (2d4)"
        kinds = [kinds[0]._replace(how_many=read_count(listed["count"]) or "")]
    more = _phrases(f", {remarks}", lookup, is_first=not kinds)
    added = [each for each in more if not each.is_a_guess or (guesses and not kinds)]
    if kinds:  # beside which "Eating an orc" or "Bats" is scenery
        uncounted = ("",) if re.search(r"(?i)\b(?:1|one)\b", remarks) else ("", "1")
        added = [each for each in added if each.how_many not in uncounted]
    is_sure = kinds is whole and all(x.is_a_guess for x in _phrases(remarks, lookup, is_first=True))
    kinds = kinds if is_sure else _first_mentions(kinds + added)
    kinds = [each for each in kinds if each.how_many != "0"]
    if all(x.is_a_guess and not (x.name[0].isupper() or "d" in x.how_many) for x in kinds):
        return None
    found = [_found(each, lookup) for each in kinds]
    written = [f"{x.how_many} {y or x.name}".strip() for x, y in zip(kinds, found, strict=True)]
    unknown = [each.name for each, name in zip(kinds, found, strict=True) if not name]
    return Band(", ".join(written), is_sure, unknown)


def _found(kind: _Kind, lookup: Lookup) -> str | None:
    """Return the name under which /add would find it. One of "Wolves" is a Wolf."""
    if lookup.find(kind.name):
        return kind.name
    if one := lookup.singular_of(kind.name):
        return one if kind.how_many == "1" else kind.name
    with suppress(RuleError):
        if found := lookup.find_or_ask(singular(kind.name)):
            return found.entry.name
    return None


def _is_known(name: str, lookup: Lookup) -> bool:
    return bool(lookup.find(name) or lookup.singular_of(name))


def _ends_names(word: str, lookup: Lookup) -> bool:
    """A bestiary may have no plain Bear or Dragon, but several kinds of each."""
    try:
        lookup.find_or_ask(singular(word))
    except RuleError:  # it asks which
        return True
    return False


def _is_a_participle(word: str) -> bool:
    return word[2:].endswith(("ing", "ed"))


def _tokens(text: str, lookup: Lookup) -> Iterator[_Token]:
    """The longest name that a bestiary knows is one token, commas and all."""
    found = list(_TOKEN.finditer(text))
    index = 0
    while index < len(found):
        first, word = found[index], fold(found[index][0])
        kind, size = "C" if first["count"] else word[0] if not word[0].isalnum() else "W", 1
        if kind == "W":
            kind = _KINDS.get(word) or _KINDS.get(singular(word)) or "W"
            kind = "P" if kind == "W" and _is_a_participle(word) else kind
            kind = "-" if kind == "W" and _STAT.fullmatch(first[0]) else kind
        if kind in "WPUG" and lookup.has_word(word):
            kind = "K" if kind in "WP" and _ends_names(word, lookup) else kind
            for end in reversed(range(index, min(index + _LONGEST_NAME, len(found)))):
                name = text[first.start() : found[end].end()]
                if name[-1] not in ",(" and _is_known(name, lookup):
                    kind, size = "K", end - index + 1
                    break
        yield _Token(kind, first.start(), found[index + size - 1].end())
        index += size


def _first_mentions(mentions: list[_Kind]) -> list[_Kind]:
    """In "1d4 zombies. If a zombie bites…", the second is one of the first."""
    kinds = grouped(mentions, lambda kind: singular(fold(kind.name)))
    # So are the last rats in "1d6 giant rats, and rats get everywhere".
    nouns = {name.rpartition(" ")[2] for name in kinds if " " in name}
    kept = []
    for name, (first, *later) in kinds.items():
        counted = [each for each in later if each.how_many not in ("", "1")]
        is_repeated = not first.how_many and (counted or name in nouns)
        kept += counted if is_repeated else [first, *counted]
    return kept


def _phrases(text: str, lookup: Lookup, *, is_first: bool) -> Iterator[_Kind]:
    tokens = list(_tokens(text, lookup))
    letters = "".join(token.kind for token in tokens)
    for phrase in _PHRASE.finditer(letters):
        words = _Words._make(
            text[tokens[start].start : tokens[end - 1].end] if start < end else ""
            for start, end in map(phrase.span, _PHRASE.groupindex)
        )
        earlier = letters[: phrase.start()]
        is_aside = "(" in earlier.rpartition(")")[2]
        is_listed = earlier[-1:] in ("", "(", "J", ",", "&", "+") and not (is_aside and earlier[1:])
        # With no number, a later name is mostly a remark, as in "1 bear (it guards a cub)".
        is_counted = words.how_many and (not words.has_article or _is_known(words.known, lookup))
        if words.unknown:
            kind = _guessed(words, lookup, is_listed=is_listed)
        else:
            kind = _named(words, lookup) if is_first or is_listed or is_counted else None
        before = fold(text[: tokens[phrase.start()].start])
        is_instead = not is_first and re.search(r"(?<!\b\d) or\Z", before)  # unlike "2 or 3 orcs"
        if kind and not is_instead:
            is_first = False
            yield kind


def _guessed(words: _Words, lookup: Lookup, *, is_listed: bool) -> _Kind | None:
    """Take words for a creature's name if they are counted as one is, or nearly spell one."""
    name, count = words.unknown, words.how_many
    if not count or not (words.before or (is_listed and name.istitle())):
        return None
    if is_listed and name[_SHORTEST_SLIP - 1 :] and (near := lookup.nearest(name)):
        return _Kind(count, near, is_a_guess=True)
    is_a_name = singular(name) != name or (is_listed and name[0].isupper())
    return _Kind(count, name, is_a_guess=True) if is_a_name and not words.has_article else None


def _named(words: _Words, lookup: Lookup) -> _Kind | None:
    name, more, count = words.known, words.more, words.how_many
    is_plural = singular(name) != name
    # "2 dire bears" are no bears, but "2 hungry bears" are.
    if (sort := fold(words.sort)) and lookup.has_word(sort) and not _is_a_participle(sort):
        name = f"{words.sort} {name}"
    # A "Wolf Pack" is some wolves. The referee must say how many.
    if _KINDS.get(singular(fold(more))) == "G":
        return _Kind(count, name) if words.after else _Kind("", plural(name))
    # "1 goblin boss" is no goblin, but "A troll waits" is a troll.
    noun = next((word for word in more.split() if singular(word) != word), "")
    more = more.partition(noun)[0] + noun if noun else more
    agrees = bool(noun) == (count != "1")
    if more and count and not is_plural and (agrees or more.istitle()):
        return _Kind(count, f"{name} {more}")
    if count or is_plural or not more:
        return _Kind(count or ("" if is_plural else "1"), name)
    return None
