"""The values of a posted sheet, to be used up one by one, and the game that they are for."""

import re
from bisect import bisect

from rules.games import GAMES, KEYS_BY_NAME, Game, GameKey
from rules.importing.characters import doubts
from rules.importing.characters.doubts import numbers
from rules.importing.characters.draft import Draft
from rules.importing.characters.labels import HEROES
from rules.importing.characters.posts import Post
from rules.stats import ABILITIES
from rules.stats.skills import ABILITY_OF

OTHER_WORLDS, BASIC, SECOND, FIFTH = (GAMES[key] for key in GameKey)
# AD&D groups them otherwise than B/X. Where a label fits several, the first is meant.
BASIC_SAVES = {
    "death": "death|poison",
    "wands": "wand",
    "paralysis": "paraly|petri|stone",
    "breath": "breath",
    "spells": "",
}
_GROUPED_AS_IN_SECOND = re.compile(
    r"polym|(?=.*paraly).*(?:death|poison)|(?=.*wand).*(?:rod|sta[fv])"
)
_BASIC_STEPS = (4, 6, 9, 13, 16, 18)  # where B/X's modifier goes up, from -3
# Words in brackets, unless they give another score, as in "(19 with gauntlets)".
ABOUT_A_SCORE = re.compile(r"(?i)\((?![12]\d (?:w|in |if ))[^()]*[a-z][^()]*\)")
A_PAIR = re.compile(r"(-?\d+) ?(?:[\[(/] ?)(-?\d+)[\])]?")
_AS_HEROES_HAS_THEM = {"str": "st", "dex": "dx", "int": "iq"}


def save_for(label: str, words_of: dict[str, str]) -> str:
    return next(names for names, words in words_of.items() if re.search(words, label))


class Values:
    def __init__(self, post: Post, draft: Draft, usual: Game) -> None:
        self.post, self.draft = post, draft
        self.values = {key: list(dict.fromkeys(each)) for key, each in post.values.items()}
        has_only_three = self.values.keys() & {*ABILITIES, "thac0"} == _AS_HEROES_HAS_THEM.keys()
        if has_only_three and (usual is OTHER_WORLDS or "en" in self.values):
            self.values = {_AS_HEROES_HAS_THEM.get(k, k): each for k, each in self.values.items()}
        self.scores = {each: score for each in ABILITIES if (score := self._score(each))}
        if len(self.values.keys() & ABILITIES) > 1 and max(self.scores.values(), default=0) <= 5:
            self.scores = {}  # they are modifiers with no sign
        self.game = draft.game = self._game(usual)
        self.level = 0
        self.classes: dict[str, int] = {}  # with the level in each
        self.mods: dict[str, int] = {}  # in 5e
        self.basic_class = ""
        self.weapon_skills: dict[str, int] = {}  # in H&OW

    def text(self, key: str, what: str = "") -> str:
        """Use a value up. If the sheet has two, ask."""
        first, *others = self.values.pop(key, None) or [""]
        if any(numbers(each)[:1] != numbers(first)[:1] for each in others):
            asked = f"What is your {what or key}?\nThe sheet has more than one."
            return self.draft.ask(asked, first, *others)
        is_a_pair = key in ("ac", "hp") and A_PAIR.fullmatch(first)
        if doubts.has_a_rival(first) and not is_a_pair:
            self.draft.doubts.append(f"The sheet's {what or key} has other numbers by it: {first}")
        return first

    def number(self, key: str) -> int | None:
        return next(iter(numbers(self.text(key))), None)

    def _score(self, ability: str) -> int | None:
        """A sheet may give the score, the modifier, or both in either order."""
        typed = ABOUT_A_SCORE.sub("", " ".join(self.values.get(ability, ())))
        scores = [int(x) for x in re.findall(r"(?<![-+\d/])\d\d?\b(?!%)", typed) if int(x) >= 3]
        if len(distinct := {each for each in scores if each > 5} or {*scores[:1]}) > 1:
            asked = f"What is your {ability.title()} score?\nThe sheet has more than one."
            return self.draft.ask_number(asked, *sorted(distinct))
        return next(iter(distinct), None)

    def _game(self, usual: Game) -> Game:
        """Return the game that the sheet is plainly for. Ask only where that matters."""
        keys, typed = self.values.keys() | self.post.trained.keys(), str(self.post.values)
        if len(keys & set(HEROES)) > 1 and "thac0" not in keys:
            return OTHER_WORLDS
        labels = {label for label, _ in self.post.old_saves}
        is_second = any(map(_GROUPED_AS_IN_SECOND.search, labels))
        if is_second or keys & {"bend bars", "system shock"} or "'18/" in typed:
            return SECOND
        if len({save_for(each, BASIC_SAVES) for each in labels}) > 2:
            return SECOND if usual is SECOND else BASIC
        if "thac0" in keys:
            games = [BASIC, SECOND]
        elif keys & {
            "proficiency",
            "spell dc",
            *ABILITY_OF,
            *(f"{each} save" for each in ABILITIES),
        }:
            return FIFTH
        elif keys & set(ABILITIES):
            games = [FIFTH, BASIC, SECOND]
        else:
            return usual
        if usual in games:
            return usual
        asked = "Which game is this character for?\nThe same scores mean other things in each."
        name = self.draft.ask(asked, *(each.name for each in games), takes_others=False)
        return GAMES[KEYS_BY_NAME[name]]

    def basic_modifier(self, ability: str) -> int:
        return (bisect(_BASIC_STEPS, self.scores.get(ability, 10)) - 3) * (self.game is BASIC)

    def wants(self, asked: str) -> bool:
        return self.draft.ask(asked, "Add it", "It is in", takes_others=False) == "Add it"
