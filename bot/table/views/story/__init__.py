"""Events in words, for replies, undo notices and the log. Filter them before they come here."""

import gzip
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bot.discord.reply import Card, Tone
from bot.discord.text import escape, sentence
from bot.table.views import morale, siege, words
from bot.table.views.story import attacks
from bot.table.views.story.events import health_words, lines_of
from bot.table.views.story.line import Line, Row, aside
from bot.table.views.words import names
from rules.checks import Roll
from rules.encounter import events as ev
from rules.encounter.events import Event
from rules.encounter.state import Status
from rules.morale import BREAKS, Reaction
from rules.siege import Goal

_MOST_IN_FULL = 6  # charge rolls
_LONGEST_TITLE = 120
_ENDED_BY = {
    ev.Purpose.RECOVERY: ev.Note.EFFECT_ENDED,
    ev.Purpose.CONCENTRATION: ev.Note.CONCENTRATION_ENDED,
}
_BREAKING = {Reaction.FLEES: "flee", Reaction.SURRENDERS: "surrender"}


def _without_echoes(run: Sequence[Event]) -> Iterator[Event]:
    """A save that ends an effect, or concentration, has said so already."""
    said: object = None
    for event in run:
        if not (isinstance(event, ev.Noted) and (event.note, event.who, event.value) == said):
            yield event
        said = None
        if isinstance(event, ev.Saved) and event.passed is (event.purpose is ev.Purpose.RECOVERY):
            said = _ENDED_BY.get(event.purpose), event.who, event.about


def _merged(run: Sequence[Event]) -> Iterator[Row]:
    """Write events other than morale tests, putting the like ones of a turn in one row."""
    in_full = sum(isinstance(each, ev.ChargeRolled) for each in run) <= _MOST_IN_FULL
    blows = [each for each in run if isinstance(each, ev.Attacked)]
    if is_volley := attacks.is_volley(blows):
        yield from attacks.volley_rows(blows)
        run = [each for each in run if not isinstance(each, ev.Attacked)]
    alike: dict[object, list[Line]] = {}
    written: set[tuple[object, Line]] = set()
    turn = 0
    hurts: Counter[str] = Counter()
    for index, event in enumerate(_without_echoes(run)):
        turn += isinstance(event, ev.TurnBegan)
        # When Run plays several goes, each one's damage stays under its own blows.
        turn += isinstance(event, ev.Attacked) and bool(hurts)
        if isinstance(event, ev.HealthChanged):
            hurts[event.who.id] += 1
            turn += hurts[event.who.id] > 1
        for line in lines_of(event, in_full=in_full):
            alone = line.working and not line.detail and not isinstance(event, ev.EffectBegan)
            # A save stays under the blow that called for it.
            alone = alone or (isinstance(event, ev.Saved) and bool(blows) and not is_volley)
            row = index if alone else (turn, line.label, line.working)
            if not (isinstance(event, ev.EffectBegan | ev.Noted) and (row, line) in written):
                alike.setdefault(row, []).append(line)
                written.add((row, line))
    yield from map(Row.of, alike.values())
    if any(isinstance(e, ev.ChargeRolled) and e.goal is Goal.CHARGE and e.succeeded for e in run):
        yield aside(f"*{siege.HOW_IT_CHARGES}*")


def _tested(event: ev.MoraleTested) -> morale.Tested:
    who = (
        names(each.name for each in event.who) if len(event.who) > 1 else escape(event.who[0].name)
    )
    felt = attacks.roll_words(Roll(None, modifiers=event.modifiers)) if event.modifiers else ""
    return morale.Tested(who, event.reaction, event.test, event.on_next_action, event.rolls, felt)


def _test_heading(event: Event) -> str:
    if not isinstance(event, ev.MoraleTested):
        return ""
    return f"*Morale: {morale.CAUSES[event.cause]}*" if event.cause else "*Morale*"


def _rows(events: Sequence[Event]) -> list[Row]:
    rows: list[Row] = []
    for heading, group in groupby(events, _test_heading):
        if heading:
            tests = [_tested(each) for each in group if isinstance(each, ev.MoraleTested)]
            rows += map(aside, [heading, *morale.test_lines(tests)])
        else:
            rows += _merged(list(group))
    return rows


def lines(events: Sequence[Event]) -> list[str]:
    """Tell the events in Markdown."""
    return list(map(str, _rows(events)))


def _tone(events: Sequence[Event]) -> Tone:
    tones = [
        morale.REACTIONS[event.reaction].tone
        for event in events
        if isinstance(event, ev.MoraleTested) and event.reaction is not Reaction.FIGHTS_ON
    ]
    tones += [
        siege.OUTCOMES[event.goal, event.succeeded][2]
        for event in events
        if isinstance(event, ev.ChargeRolled)
    ]
    return next((tone for tone in (Tone.BAD, Tone.UNEASY) if tone in tones), Tone.PLAIN)


def card(events: Sequence[Event]) -> Card:
    """Tell one step: the title is the result, and the body is the working."""
    events = [each for each in events if not isinstance(each, ev.AimedAtHidden)]
    match events:
        case [ev.MoraleTested(rolls=()) as test]:
            return morale.test_card(_tested(test))
        case [ev.Cornered() as cornered]:
            return morale.cornered_card(
                escape(cornered.who.name), cornered.reaction, cornered.cornering
            )
    title, told = _headline(events)
    return Card(title + _who_broke(events), "\n".join(told), _tone(events))


def _who_broke(events: Sequence[Event]) -> str:
    """Count those who broke, since a notification shows only the title."""
    broke: Counter[Reaction] = Counter()
    for event in events:
        if isinstance(event, ev.MoraleTested) and event.reaction in BREAKS:
            broke[event.reaction] += len(event.who)
    return "".join(
        f" · {count} {_BREAKING[each]}{'s' if count == 1 else ''}" for each, count in broke.items()
    )


def _headline(events: Sequence[Event]) -> tuple[str, list[str]]:
    """Return the title that says what matters most, and the lines that are left to tell."""
    if events and isinstance(events[0], ev.TimePassed | ev.Rested):
        return lines(events[:1])[0], lines(events[1:])
    hits = [each for each in events if isinstance(each, ev.HealthChanged)]
    if any(isinstance(each, ev.TurnBegan | ev.SlotBegan) for each in events):
        hits = []  # whose go it is matters more than what burns or heals as it starts
    if revised := next((each for each in events if isinstance(each, ev.Revised)), None):
        title, *more = attacks.revision(revised)
        return title + _killed(hits), more + lines([each for each in events if each is not revised])
    if blows := [each for each in events if isinstance(each, ev.Attacked)]:
        return _attack_headline(events, blows, hits)
    if len(calls := [each for each in events if isinstance(each, ev.Used)]) == 1:
        title = attacks.use_headline(calls[0], [e for e in events if isinstance(e, ev.Saved)])
        return title + _killed(hits), lines([each for each in events if each is not calls[0]])
    if hits and not isinstance(events[0], ev.DeathSaved):
        return _health_headline(events, hits)
    for index, event in enumerate(events):
        if isinstance(event, ev.TurnBegan):
            return _turn_headline(event, lines(events[:index]), lines(events[index + 1 :]))
    if all(isinstance(each, ev.MoraleTested) or ev.only_explains(each) for each in events):
        return "🎲 Morale", lines(events)
    up = (each for each in events if isinstance(each, ev.SlotBegan) and not each.passed_over)
    first = next(up, None) or min(events, key=ev.only_explains)
    return _first_row_headline(*_rows([first, *(each for each in events if each is not first)]))


def _killed(hits: Sequence[ev.HealthChanged]) -> str:
    killed = sum(each.became is Status.KILLED for each in hits)
    return (f", {killed} killed" if killed else "") + who_fell(hits)


def who_fell(events: Iterable[Event]) -> str:
    """Name the characters who went down, for a title."""
    hurt = (each for each in events if isinstance(each, ev.HealthChanged) and each.is_character)
    fallen = list(dict.fromkeys(each.who.name for each in hurt if each.became is Status.DOWN))
    return f" · {names(fallen)} {'are' if fallen[1:] else 'is'} down" if fallen else ""


def _attack_headline(
    events: Sequence[Event], blows: list[ev.Attacked], hits: list[ev.HealthChanged]
) -> tuple[str, list[str]]:
    title = attacks.headline(blows)
    hits = [each for each in hits if not each.healed]  # as a troll does, when the go passes to it
    if len(blows) > 1 or len(hits) > 1 or any(isinstance(each, ev.Used) for each in events):
        return title + _killed(hits), lines(events)
    told = attacks.blow_working(blows[0])
    for hit in hits:
        _, happened, numbers = health_words(hit)
        title += f", who {happened}"
        told += [sentence(numbers)] if numbers else []
    return title, told + lines([each for each in events if each not in (*blows, *hits)])


def _health_headline(
    events: Sequence[Event], hits: list[ev.HealthChanged]
) -> tuple[str, list[str]]:
    if len(hits) > 1:
        title = f"💚 {len(hits)} healed" if hits[0].healed else f"⚔️ {len(hits)} hit"
        return title + _killed(hits), lines(events)
    icon, happened, numbers = health_words(hits[0])
    at = events.index(hits[0])
    told = [*lines(events[:at]), sentence(numbers), *lines(events[at + 1 :])]
    return f"{icon} {escape(hits[0].who.name)} {happened}", list(filter(None, told))


def _turn_headline(
    began: ev.TurnBegan, before: list[str], after: list[str]
) -> tuple[str, list[str]]:
    last, turn = (sentence(words.turn(began.game, began.turn - back)) for back in (1, 0))
    ending = [f"*{last} ends*", *before] if before else []
    opening = [f"*{turn} opens*"] if before and after else []
    return f"⏳ {turn}", ending + opening + after


def _first_row_headline(first: Row, *others: Row) -> tuple[str, list[str]]:
    """Move the first row up into the title, or only its label if the names are many."""
    told = list(map(str, others))
    if not first.who:
        return str(first), told
    if first.working:
        told.insert(0, first.working)
    title = f"{first.icon} {first.label}: {first.who}"
    if len(title) > _LONGEST_TITLE:
        return f"{first.icon} {first.label}", [first.who, *told]
    return title, told


def undo_card(steps: Sequence[Sequence[Event]], *, and_earlier: bool) -> Card:
    rows = ("\n".join(lines(events)).splitlines() for events in steps if events)
    told = ["\n".join(f"~~{line}~~" for line in own if line) for own in rows]
    title = "↩️ Took back" + (f" {len(told)} steps" if len(told) > 1 else " the last step")
    if and_earlier:
        title, told = "↩️ Took back several steps", [*told, "*The others are too long to list.*"]
    return Card(title, "\n\n".join(told), Tone.QUIET)


def log_file(
    name: str, steps: Iterable[Sequence[Event]], room: int, *, whole: bool
) -> tuple[str, bytes]:
    """Write the story so far as Markdown, compressed if it is larger than `room`."""
    parts = [f"# {escape(name)}"]
    if not whole:
        parts.append("*The log is at its limit, so the earliest steps are no longer kept.*")
    for events in steps:
        if told := "\n".join(lines(events)):
            parts.append(told.replace("\n", "  \n"))
    data = "\n\n".join(parts).encode() + b"\n"
    return ("log.md", data) if len(data) <= room else ("log.md.gz", gzip.compress(data))
