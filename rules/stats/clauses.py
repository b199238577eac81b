"""What an effect does, as clauses: "+1d4 attacks, dis dex saves, resist fire"."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta

from rules.core.errors import RuleError
from rules.core.names import fold, tidy
from rules.core.values import Stat, Value
from rules.dice import Amount, Damage, Kind, kind_of, quality_of, read_amount, read_damage
from rules.stats.resistances import RESPONSE_WORDS, Resistance, Response, read_resistances
from rules.stats.saves import usual_name

MOST_CLAUSES = 20
MELEE, RANGED, SPELL = "melee", "ranged", "spell"


class Verb(StrEnum):
    # These have an amount or an edge.
    ATTACKS = auto()
    SAVES = auto()
    CHECKS = auto()
    MORALE = auto()
    AC = auto()
    AGAINST = auto()  # attacks on it
    # These have damage.
    DAMAGE = auto()  # that its hits deal
    MARKED = auto()  # that the hits of the effect's source deal to it
    TAKES = auto()  # at the start of its go

    HEALS = auto()  # at the start of its go, unless it has taken these kinds since its last
    REGROWS = auto()  # the same, but what these kinds have dealt never heals
    RESIST = auto()
    FAILS = auto()
    PASSES = auto()  # so many failed saves a day, if the referee chooses

    NO_ACTIONS = auto()
    NO_MOVES = auto()
    NO_ATTACKS = auto()
    NO_REACTIONS = auto()
    NO_HEALING = auto()
    ONE_ATTACK = auto()
    SPARES_SOURCE = auto()
    CRITICALS = auto()
    HELPLESS = auto()
    AT_MERCY = auto()
    TWICE = auto()
    MAGICAL = auto()
    FORTITUDE = auto()
    EVADES = auto()
    KEEN = auto()
    HALF_HP = auto()
    DIES = auto()
    PETRIFIES = auto()
    HALF_SHARE = auto()
    LIES = auto()
    FLEES = auto()
    ENDURES = auto()
    # With one of these, the whole effect is a toggle.
    IF_CHOSEN = auto()
    IF_ALLY = auto()


PLAIN_CLAUSES = {
    Verb.NO_ACTIONS: "no actions",
    Verb.NO_MOVES: "no moves",
    Verb.NO_ATTACKS: "no attacks",
    Verb.NO_REACTIONS: "no reactions",
    Verb.NO_HEALING: "no healing",
    Verb.ONE_ATTACK: "one attack",
    Verb.SPARES_SOURCE: "no attacks on its source",
    Verb.CRITICALS: "melee hits on it are critical",
    Verb.HELPLESS: "hit in melee with no roll",
    Verb.AT_MERCY: "a blade may kill it",
    Verb.TWICE: "double attacks",
    Verb.MAGICAL: "magical attacks",
    Verb.FORTITUDE: "con save to stay at 1 hp",
    Verb.EVADES: "evades half damage",
    Verb.KEEN: "criticals on 19",
    Verb.HALF_HP: "half hit points",
    Verb.DIES: "dies",
    Verb.PETRIFIES: "a failed save petrifies",
    Verb.LIES: "prone when it ends",
    Verb.FLEES: "flees",
    Verb.ENDURES: "drops to 1 hp once a day",
    Verb.HALF_SHARE: "half a share of xp",
    Verb.IF_CHOSEN: "if chosen",
    Verb.IF_ALLY: "if an ally is near",
}
_ROLLS = {
    Verb.ATTACKS: ("attacks", "attack", "attack rolls", "hit"),
    Verb.SAVES: ("saves", "save", "saving throws"),
    Verb.CHECKS: ("checks", "check"),
    Verb.MORALE: ("morale", "morale checks"),
    Verb.AC: ("ac",),
    Verb.AGAINST: ("against it", "attacks against it"),
}
_VERB_OF = {phrase: verb for verb, phrase in PLAIN_CLAUSES.items()} | {
    phrase: verb for verb, phrases in _ROLLS.items() for phrase in phrases
}
_EDGES = {"adv": +1, "advantage": +1, "dis": -1, "disadv": -1, "disadvantage": -1}

_BY_NAME = (Verb.SAVES, Verb.CHECKS)
_SORTS = {"magic": SPELL, "spells": SPELL}
_NO_SORT = re.compile(r"\b(?:all|any|ability) |(?<=damage) rolls")
_AGAINST = re.compile(r"\A(saves|saving throws) (?:vs\.?|against) (?:being )?(\w+)\Z")
_DICE = r"\d*d\d+(?: ?[-+] ?\d+)?|\d+"
_CHANGE = re.compile(
    rf"(?:(?P<edge>{'|'.join(_EDGES)})|(?P<amount>[-+] ?(?:{_DICE}))) (?:(?:to|on) )?(?P<what>.+)"
)
_ROLL = re.compile(
    rf"(?:(?P<only>[a-z ]{{1,40}}?) )??(?P<roll>{'|'.join(sum(_ROLLS.values(), ()))})"
)
_DAMAGE = re.compile(
    rf"(?:(?P<only>{MELEE}|{RANGED}) )?(?:(?P<kind>\w+) )?damage(?P<marked> from its source)?"
)
_HEALS = re.compile(
    rf"(?:heals|regenerates) (?P<amount>{_DICE})(?: (?P<how>unless|except) (?P<kinds>[a-z ]+?))?"
    r"(?: after (?P<delay>\d\d?) rounds?)?(?P<standing> while standing)?"
)
_FAILS = re.compile(r"fails (?P<saves>[a-z ]{1,40}) saves")
_PASSES = re.compile(r"passes (?P<count>\d\d?) failed saves? a day")
_WHEN = re.compile(r" ?\bat the start of (?:each|its) (?:go|turn)\b,? ?")
_EXAMPLES = (
    "+1d4 attacks, +2 ac, +1d6 fire damage, -1 morale, dis dex saves, adv against it, no actions, "
    "no moves, resist fire, takes 1d6 fire, heals 10 unless fire or acid"
)


class Clause(Value, frozen=True):
    verb: Verb
    amount: Amount | None = None
    edge: Annotated[int, Meta(ge=-1, le=1)] = 0
    only: Annotated[str, Meta(max_length=40)] = ""  # melee, ranged, spell, or a save or a check
    damage: Damage | None = None
    resistance: Resistance | None = None
    kinds: Annotated[tuple[Kind, ...], Meta(max_length=len(Kind))] = ()
    delay: Stat = 0  # rounds from the first wound
    while_standing: bool = False

    @property
    def helps(self) -> bool:
        """Whether its bearer is the better for it."""
        if self.resistance:
            return self.resistance.response is not Response.VULNERABLE
        if self.verb in _ROLLS or self.verb is Verb.DAMAGE:
            size = self.damage or self.amount
            return ((size.mean if size else self.edge) > 0) != (self.verb is Verb.AGAINST)
        return self.verb in _BOONS

    def __str__(self) -> str:
        return " ".join(filter(None, self._words()))

    def _words(self) -> list[str]:
        match self:
            case Clause(Verb.TAKES):
                return ["takes", str(self.damage)]
            case Clause(Verb.HEALS | Verb.REGROWS):
                how = "unless" if self.verb is Verb.HEALS else "except"
                return [
                    f"heals {self.amount}",
                    f"{how} {' or '.join(self.kinds)}" if self.kinds else "",
                    f"after {self.delay} rounds" if self.delay else "",
                    "while standing" if self.while_standing else "",
                ]
            case Clause(Verb.FAILS):
                return ["fails", self.only, "saves"]
            case Clause(Verb.PASSES):
                return [f"passes {self.amount} failed saves a day"]
            case Clause(resistance=Resistance() as resistance):
                return ["resist" * (resistance.response is Response.RESISTS), str(resistance)]
            case Clause(damage=Damage(parts=(part,))):
                source = "from its source" if self.verb is Verb.MARKED else ""
                return [signed(part.amount), self.only, part.label, "damage", source]
        if self.verb in PLAIN_CLAUSES:
            return [PLAIN_CLAUSES[self.verb]]
        size = signed(self.amount) if self.amount else "adv" if self.edge > 0 else "dis"
        return [size, self.only, _ROLLS[self.verb][0]]


Clauses = Annotated[tuple[Clause, ...], Meta(max_length=MOST_CLAUSES)]

_BOONS = (
    *(Verb.HEALS, Verb.REGROWS, Verb.PASSES, Verb.TWICE, Verb.MAGICAL, Verb.FORTITUDE),
    *(Verb.EVADES, Verb.ENDURES, Verb.KEEN, Verb.IF_CHOSEN, Verb.IF_ALLY),
)


def signed(amount: Amount) -> str:
    return text if (text := str(amount)).startswith("-") else f"+{text}"


def read_signed(text: str) -> Amount:
    """Read "+2" or "-1d4+1" as what is added to a roll."""
    return read_amount(f"0 {text}" if text[:1] in "+-" else text, what="A bonus")


def _each_roll(text: str) -> Iterator[str]:
    """In "str and dex checks and saves", each ability goes with both rolls."""
    sorts: list[str] = []
    is_closed = False  # a roll has followed them
    for what in re.split(r" and |/", _AGAINST.sub(r"\2 \1", _NO_SORT.sub("", text))):
        roll = _ROLL.fullmatch(what)
        if "damage" not in what and not roll:
            sorts, is_closed = [what] if is_closed else [*sorts, what], False
        elif roll and _VERB_OF[roll["roll"]] in _BY_NAME:
            if roll["only"]:
                sorts = [roll["only"]] if is_closed else [*sorts, roll["only"]]
            yield from (f"{each} {roll['roll']}".strip() for each in sorts or [""])
            is_closed = True
        else:
            yield from (f"{each} {what.rpartition(' ')[2]}" for each in sorts if not is_closed)
            yield what
            sorts, is_closed = [], False
    yield from () if is_closed else sorts


def _changes(found: re.Match[str]) -> Iterator[Clause | None]:
    amount = read_signed(found["amount"]) if found["amount"] else None
    edge = _EDGES.get(found["edge"], 0)
    for what in _each_roll(found["what"]):
        if amount and (harm := _DAMAGE.fullmatch(what)):
            damage = read_damage(f"({amount}) {harm['kind'] or ''}")
            verb = Verb.MARKED if harm["marked"] else Verb.DAMAGE
            yield None if damage.comment else Clause(verb, only=harm["only"] or "", damage=damage)
        elif roll := _ROLL.fullmatch(what):
            verb, only = _VERB_OF[roll["roll"]], usual_name(roll["only"] or "")
            only, any_name = _SORTS.get(only, only), verb in _BY_NAME
            fits = any_name or not only or (only in (MELEE, RANGED) and verb is not Verb.MORALE)
            yield Clause(verb, amount, edge, only) if fits and (amount or verb != Verb.AC) else None
        else:
            yield None


def _healing(found: re.Match[str]) -> Clause | None:
    named = re.split(" or | and ", found["kinds"]) if found["kinds"] else []
    kinds = tuple(dict.fromkeys(filter(None, map(kind_of, named))))
    return (
        Clause(
            Verb.REGROWS if found["how"] == "except" else Verb.HEALS,
            read_amount(found["amount"]),
            kinds=kinds,
            delay=int(found["delay"] or 0),
            while_standing=bool(found["standing"]),
        )
        if len(kinds) == len(named)
        else None
    )


def _clauses(text: str) -> list[Clause | None]:
    first, _, rest = text.partition(" ")
    if _VERB_OF.get(text) in PLAIN_CLAUSES:
        return [Clause(_VERB_OF[text])]
    if first in RESPONSE_WORDS:
        return [Clause(Verb.RESIST, resistance=each) for each in read_resistances(text)]
    if first == "takes":
        damage = read_damage(rest)
        return [None if damage.comment else Clause(Verb.TAKES, damage=damage)]
    if found := _HEALS.fullmatch(text):
        return [_healing(found)]
    if found := _FAILS.fullmatch(text):
        return [Clause(Verb.FAILS, only=usual_name(each)) for each in found["saves"].split(" and ")]
    if found := _PASSES.fullmatch(text):
        return [Clause(Verb.PASSES, Amount(bonus=int(found["count"])))]
    return list(_changes(found)) if (found := _CHANGE.fullmatch(text)) else [None]


def _phrases(text: str) -> Iterator[str]:
    """Split at commas, but in "resist fire, cold" the first word goes for both."""
    response = ""
    for line in re.split(r"[;\n]", text):
        for phrase in filter(None, map(str.strip, _WHEN.sub("", fold(line)).split(","))):
            first = phrase.partition(" ")[0]
            if response and kind_of(first):
                phrase = f"{response} {phrase}"
            else:
                response = first if first in RESPONSE_WORDS else ""
            yield phrase


def looks_like_clause(text: str) -> bool:
    """Tell "+2 ac" from a name, and from damage such as "+2 fire"."""
    first, _, rest = fold(text).partition(" ")
    words = rest.partition("#")[0].split()
    is_damage = "+" in words or "-" in words or all(kind_of(w) or quality_of(w) for w in words)
    is_change = first in _EDGES or (re.fullmatch(rf"[-+](?:{_DICE})", first) and not is_damage)
    opens_one = is_change or first in (*RESPONSE_WORDS, "takes", "heals", "regenerates", "fails")
    return bool(opens_one and rest) or _VERB_OF.get(fold(text)) in PLAIN_CLAUSES


def read_clauses(text: str) -> tuple[Clause, ...]:
    read: dict[Clause, None] = {}
    for phrase in _phrases(text):
        if not (clauses := _clauses(phrase)) or not all(clauses):
            raise RuleError(f"I can't apply “{tidy(phrase)}”. These work: {_EXAMPLES}.")
        read |= dict.fromkeys(filter(None, clauses))
        if len(read) > MOST_CLAUSES:
            raise RuleError(f"An effect can do at most {MOST_CLAUSES} things.")
    return tuple(read)
