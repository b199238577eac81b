"""What the rules' keys are called. Every view that names a state takes its words from here."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from string import digits

from bot.discord import text
from rules.checks import Modifier, Why
from rules.encounter.combat.dying import ENOUGH
from rules.encounter.events import Settings
from rules.encounter.state import Dying, Health, MoraleMode, Status
from rules.games import Game, GameKey, Order, game_of
from rules.morale import RULES
from rules.stats import SECONDS, Clause, End, SaveCall, Span

DESPERATION = "DX +1 and IQ -1"
STATUSES = {
    Status.FIGHTING: ("🗡️", "fighting"),
    Status.WARY: ("😟", "hesitating, will not close"),
    Status.HESITATING: ("😨", "hesitating, makes no attack"),
    Status.FLEEING: ("🏃", "fleeing"),
    Status.CORNERED: ("🧱", "cornered, fighting on"),
    Status.DESPERATE: ("😤", f"desperate, {DESPERATION}"),
    Status.ESCAPED: ("💨", "escaped"),
    Status.SURRENDERED: ("🏳️", "surrendered"),
    Status.DOWN: ("🩸", "down"),
    Status.KILLED: ("💀", "killed"),
}
HEALTH = {
    None: "",
    Health.UNHURT: "unhurt",
    Health.HURT: "hurt",
    Health.BLOODIED: "bloodied",
    Health.NEAR_DEATH: "near death",
}
_MOST_ROUNDS = 20
_ENDS = {
    End.DAMAGED: "damaged",
    End.USED: "used",
    End.NEXT_GO: "its next go",
    End.END_OF_GO: "the end of its next go",
    End.END_OF_SOURCES_GO: "the end of its source's next go",
    End.STANDS: "it stands",
    End.RELEASED: "released",
    End.OUT: "it cannot act",
    End.CONCENTRATION: "concentration ends",
    End.REST: "a rest",
    End.LONG_REST: "a long rest",
}
_WHYS = {
    Why.TYPED: "",
    Why.REFEREE: "referee",
    Why.COMMANDER: "commander",
    Why.DESPERATE: "desperate",
}
_ORDERS = {
    None: "initiative off",
    Order.INDIVIDUAL: "initiative on",
    Order.SIDES: "initiative by sides",
}


def short_status(status: Status) -> str:
    return "will not close" if status is Status.WARY else STATUSES[status][1].partition(",")[0]


def settings(chosen: Settings) -> str:
    game = [game_of(chosen.game).name] if chosen.game else []
    # Only Fight or Flight has a method.
    method = (
        [f"morale by {chosen.method}"]
        if len(RULES[game_of(chosen.game).morale].methods) > 1
        else []
    )
    if chosen.morale is not MoraleMode.AUTOMATIC:
        method = (
            ["morale off"] if chosen.morale is MoraleMode.OFF else [*method, "asks before morale"]
        )
    rolls = "private rolls" if chosen.private_rolls else "open rolls"
    nudge = [f"nudges after {wait(chosen.nudge)}"] if chosen.nudge else []
    auto_run = ["auto-run"] * chosen.auto_run
    return ", ".join([*game, *method, rolls, _ORDERS[chosen.order], *auto_run, *nudge])


def wait(seconds: int) -> str:
    """Say a length of real time in the longest unit that it is a whole number of."""
    span = next((s for s in (Span.DAY, Span.HOUR) if not seconds % SECONDS[s]), Span.MINUTE)
    return text.counted(seconds // SECONDS[span], span)


def turn(game: GameKey | None, number: int) -> str:
    return f"{game_of(game).round_word} {number}"


def _by_kind(every: Iterable[str], join: Callable[[list[str]], str]) -> str:
    """Where a name has a comma, as "Rat, Giant" does, semicolons part the kinds."""
    kinds = [list(alike) for _, alike in groupby(every, lambda name: name.rstrip(digits))]
    return ("; " if any("," in each[0] for each in kinds) else ", ").join(map(join, kinds))


def _numbers(alike: list[str]) -> str:
    stem, joined = text.escape(alike[0].rstrip(digits)), text.names(alike)
    return joined.replace(f", {stem}", ", ") if stem.endswith(" ") else joined


def names(every: Iterable[str]) -> str:
    return _by_kind(every, lambda alike: (_numbers if "," in alike[0] else text.names)(alike))


def numbered(every: Iterable[str]) -> str:
    """Join the names of like creatures as they can be typed: Goblin 1-3, 5."""
    return _by_kind(every, _numbers)


def lasting(game: Game, rounds: int, *, in_a_fight: bool = True) -> str:
    """Say a length of time in rounds or, once those are many, by the clock."""
    minutes = -(-rounds * game.round_seconds // 60)
    if rounds <= _MOST_ROUNDS or (
        in_a_fight and rounds <= 60 and rounds * game.round_seconds % 600
    ):
        return text.counted(rounds, game.round_word)
    return text.counted(minutes, "minute") if minutes <= 120 else time_words(60 * minutes)


def time_words(seconds: int) -> str:
    """Say a length of time, down to the minute if it is as long as that."""
    parts, left = [], seconds
    for span in (Span.DAY, Span.HOUR, Span.MINUTE):
        count, left = divmod(left, SECONDS[span])
        parts += [text.counted(count, span)] if count else []
    return " ".join(parts) or text.counted(seconds, "second")


def until(save: SaveCall | None, moments: Iterable[End]) -> str:
    ends = [f"a save ({text.escape(save.named)})"] if save else []
    return " or ".join([*ends, *(_ENDS[each] for each in moments)])


def does(clauses: Iterable[Clause]) -> str:
    """Say what an effect does. "resist fire, resist cold" is "resist fire, cold"."""
    said = []
    for first, run in groupby(map(str, clauses), lambda each: each.partition(" ")[0]):
        if first == "resist":
            said.append("resist " + ", ".join(each.removeprefix("resist ") for each in run))
        else:
            said.append(", ".join(run).replace(" saves, fails ", " and "))
    return text.escape(", ".join(said))


def death_saves(dying: Dying) -> str:
    return "✅" * dying.successes + "❌" * min(dying.failures, ENOUGH)


def modifier_name(modifier: Modifier) -> str:
    return text.escape(modifier.name) if modifier.why is Why.EFFECT else _WHYS[modifier.why]


def edges(modifiers: Sequence[Modifier]) -> list[str]:
    """Say who gave advantage and who disadvantage, as in "adv: Prone"."""
    said = []
    for edge, word in ((+1, "adv"), (-1, "dis")):
        if names := [modifier_name(each) for each in modifiers if each.edge == edge]:
            said.append(
                ": ".join(filter(None, [word, ", ".join(filter(None, dict.fromkeys(names)))]))
            )
    return said
