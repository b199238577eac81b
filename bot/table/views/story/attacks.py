"""Attacks and saves in words: blow by blow when they are few, and by target in a volley."""

from collections.abc import Sequence
from typing import assert_never

from bot.discord.text import counted, escape, shorten, signed
from bot.table.views import words
from bot.table.views.dice import markdown
from bot.table.views.story.line import Line, Row
from bot.table.views.words import names
from rules.checks import Modifier, Roll
from rules.core.grouping import grouped
from rules.encounter import events as ev
from rules.encounter.actions import Revision
from rules.encounter.combat.striking import MOST_IN_FULL
from rules.encounter.events import Hindrance, Purpose, Verdict
from rules.encounter.state import Status
from rules.stats import ArmorClass

VERDICTS = {
    Verdict.HIT: ("⚔️", "hits"),
    Verdict.NATURAL_HIT: ("⚔️", "hits"),
    Verdict.CRITICAL: ("💥", "critically hits"),
    Verdict.MISS: ("💨", "misses"),
    Verdict.FUMBLE: ("💨", "misses"),
    Verdict.WAITS: ("❓", "attacks"),
}
_NATURALS = {
    Verdict.NATURAL_HIT: "a natural 20",
    Verdict.CRITICAL: "a natural 20",
    Verdict.FUMBLE: "a natural 1",
}
# A save that is made, one that fails, and one that the creature has no number for.
_SAVES = {
    Purpose.HALF: ("Saves, for half", "Fails the save", "Has no such save, so choose Full or Half"),
    Purpose.NOTHING: ("Saves", "Fails the save", "Has no such save, so choose Fails or Saves"),
    Purpose.RECOVERY: (
        "Shakes off {}",
        "Fails to shake off {}",
        "Has no such save against {}: the referee's to run",
    ),
    Purpose.CONCENTRATION: (
        "Keeps {} going",
        "Fails to keep {} going",
        "Has no Con save to keep {}: the referee's to run",
    ),
    Purpose.FORTITUDE: (
        "Stays up, by {}",
        "{} fails",
        "Has no Con save for {}: the referee's to run",
    ),
}
_SAVE_ICONS = {True: "🛡️", False: "🔥", None: "❓"}
_WORKING_ROOM = 300
_NAMES_ROOM = 80
_MOST_TOTALS = 40


def _terms(modifiers: Sequence[Modifier]) -> str:
    return "".join(
        f" {'-' if m.points < 0 else '+'} {abs(m.points)} {words.modifier_name(m)}".rstrip()
        for m in modifiers
    )


def roll_words(roll: Roll, ac: ArmorClass | None = None) -> str:
    """Write a check: its dice, each modifier by name, and what it had to reach."""
    added = [each for each in roll.modifiers if not each.edge and not each.to_ac]
    in_sum = roll.total is not None and not roll.rolls_under
    remarks = (
        [] if in_sum else [f"{signed(m.points)} {words.modifier_name(m)}".strip() for m in added]
    )
    to_ac = [each for each in roll.modifiers if each.to_ac]
    remarks += [] if ac else [f"{signed(m.points)} AC {words.modifier_name(m)}" for m in to_ac]
    remarks += words.edges(roll.modifiers)
    if roll.total is None:
        return " · ".join(remarks)
    dice = shorten(markdown(roll.working), _WORKING_ROOM)
    dice += _terms(added) if in_sum else ""
    text = (
        f"{dice} = {roll.total}"
        if dice and dice.strip("[*]") != str(roll.total)
        else dice or str(roll.total)
    )
    if roll.dropped is not None:
        text = f"~~{roll.dropped}~~ {text}"
    if ac:
        text += f" against AC {escape(str(ac))}{_terms(to_ac)}"
    # A roll by THAC0 has no bonus in it, so it is not the AC that it must reach.
    said = ac and (ac.also_ascending or ac.number) + sum(each.points for each in to_ac)
    if roll.needed not in (None, said):
        text += f", needed {roll.needed}{' or less' if roll.rolls_under else ''}"
    return " · ".join([text, *remarks])


def blow_working(event: ev.Attacked) -> list[str]:
    """Return the roll to hit and the damage, a line each."""
    rolled = [roll_words(event.roll, event.ac)] if event.roll else []
    is_natural = event.verdict in _NATURALS and (
        not event.roll or event.roll.natural in (None, 1, 20)
    )
    if event.because:
        what = "critical" if event.verdict is Verdict.CRITICAL else "no roll"
        rolled.append(f"{what}: {escape(event.because)}")
    elif is_natural and not event.settled:
        rolled.append(_NATURALS[event.verdict])
    rolled += ["the referee must say what sort of weapon it is"] if event.weapon_in_doubt else []
    rolled += ["the target has no AC"] if event.verdict is Verdict.WAITS else []
    joined = (" · " if event.roll and event.roll.modifiers else ", ").join(rolled)
    lines = [": ".join(filter(None, [escape(event.attack), joined]))]
    return lines + (
        [f"Damage {shorten(markdown(event.damage), _WORKING_ROOM)}"] if event.damage else []
    )


def lines_of(event: ev.AttackEvent) -> list[Line]:
    match event:
        case ev.AttackOrdered():
            return []
        case ev.HeldBack():
            labels = {
                Hindrance.NO_SUCH_ATTACK: "Has no such attack",
                Hindrance.STATUS: f"No attack ({words.short_status(event.status or Status.DOWN)})",
                Hindrance.EFFECT: f"No attack ({escape(event.name)})"
                if event.name
                else "No attack",
                Hindrance.SPENT: f"Has no {escape(event.name)} left",
                Hindrance.UNFIT: escape(event.name),
            }
            return [Line("🚫", labels[event.why], event.who.name)]
        case ev.Attacked():
            return [
                Line(
                    VERDICTS[event.verdict][0],
                    "",
                    working=f"**{_blow(event)}**\n" + "\n".join(blow_working(event)),
                )
            ]
        case ev.Used():
            save = f", save {escape(event.save.named)}" if event.save else ""
            return [Line("🌀", f"{escape(event.attack)}{save}", event.attacker)]
        case ev.Saved():
            label = _SAVES[event.purpose][[True, False, None].index(event.passed)]
            if event.about and "{}" not in label:  # it rides on a hit
                outcome, *rest = label.partition(",")
                label = "".join([outcome, " against {}", *rest])
            detail = roll_words(event.roll) if event.roll else escape(event.because)
            return [
                Line(
                    _SAVE_ICONS[event.passed],
                    label.format(escape(event.about)),
                    event.who.name,
                    detail,
                )
            ]
        case ev.DeathSaved():
            return [_death_save(event)]
        case ev.Revised():
            return [Line("", line) for line in revision(event)]
        case _:
            assert_never(event)


def _death_save(event: ev.DeathSaved) -> Line:
    dying, roll = event.dying, event.roll
    if event.became is Status.FIGHTING:
        label = "Wakes, with 1 hit point"
    elif event.became or dying.stable:
        label = "Dies" if event.became else "Is stable"
    else:
        label = "Death save" if roll else "Hurt while down"
    so_far = "" if event.became is Status.FIGHTING else words.death_saves(dying)
    detail = " · ".join(filter(None, [roll_words(roll) if roll else "", so_far]))
    return Line("💀" if event.became is Status.KILLED else "🩸", label, event.who.name, detail)


def revision(event: ev.Revised) -> list[str]:
    who, name = escape(event.who.name), escape(event.name)
    turned = f", and {counted(event.turned, 'hit misses', 'hits miss')}" if event.turned else ""
    lines = {
        Revision.EXTRA: [f"💥 {who} adds {name}"],
        Revision.REACTION: [f"🛡️ {who} uses {name}{turned}"],
        Revision.RESIST: [f"🛡️ {who} saves after all" + (name and f", by {name}")],
        Revision.THROUGH: [f"⚔️ The blow on {who} gets through"],
        Revision.PASS: [f"☑️ {who} adds nothing"],
        Revision.KNOCK_OUT: [f"🤜 {who} pulls the blow"],
    }[event.how]
    if event.how in (Revision.REACTION, Revision.RESIST):
        back = "Back to how it was" if event.hp is None else f"Back to {event.hp} hp"
        lines.append(f"{back}, before whatever still lands")
    lines += [f"✨ **Goes on after all:** {names(event.restored)}"] if event.restored else []
    lines += (
        [f"🛡️ **Never lost their nerve:** {names(c.name for c in event.rallied)}"]
        if event.rallied
        else []
    )
    return lines


def _blow(event: ev.Attacked) -> str:
    return f"{escape(event.attacker)} {VERDICTS[event.verdict][1]} {escape(event.target.name)}"


def is_volley(blows: Sequence[ev.Attacked]) -> bool:
    return len(blows) > MOST_IN_FULL


def volley_rows(blows: Sequence[ev.Attacked]) -> list[Row]:
    """Give each target one row or, if there are many, each score one."""
    at, lines = grouped(blows, lambda blow: blow.target.name), []
    for target, own in at.items():
        detail = _totals(own) if len(blows) <= _MOST_TOTALS else ""
        modifiers = [m for each in own if each.roll for m in each.roll.modifiers]
        effects = [m.name for m in modifiers if not m.edge]
        effects += [name for each in own for name in (each.because, *each.added)]
        named = map(escape, dict.fromkeys(effects))
        each_has = {tuple(words.edges(each.roll.modifiers)) for each in own if each.roll}
        edges = (
            edge + " (some)" * any(edge not in has for has in each_has)
            for edge in words.edges(modifiers)
        )
        detail = " · ".join(filter(None, [detail, *named, *edges]))
        lines.append(Line("⚔️", _score(own), target, detail))
    return [Row.of(alike) for alike in grouped(lines, lambda line: line.label).values()]


def _totals(blows: Sequence[ev.Attacked]) -> str:
    """Write who struck and, where they may be seen, their totals to hit."""
    parts = []
    for attacker, own in grouped(blows, lambda blow: blow.attacker).items():
        totals = [str(each.roll.total) for each in own if each.roll and each.roll.total is not None]
        parts.append(escape(attacker) + f": {', '.join(totals)}" * bool(totals))
    return "; ".join(parts)


def _score(blows: Sequence[ev.Attacked]) -> str:
    hits = sum(each.verdict.lands for each in blows)
    criticals = sum(each.verdict is Verdict.CRITICAL for each in blows)
    waiting = sum(each.verdict is Verdict.WAITS for each in blows)
    extras = [counted(criticals, "critical")] if criticals else []
    extras += [f"{waiting} waiting"] if waiting else []
    return ", ".join([f"{hits} of {len(blows)} hit", *extras])


def use_headline(call: ev.Used, saves: Sequence[ev.Saved]) -> str:
    uses = f"{escape(call.attacker)} uses {escape(call.attack)}"
    saves = [each for each in saves if each.purpose in (Purpose.HALF, Purpose.NOTHING)]
    if not (call.save and saves):
        return f"✨ {uses}"
    failed = sum(each.passed is False for each in saves)
    waiting = sum(each.passed is None for each in saves)
    score = f"{failed} of {len(saves)} {'fails' if failed == 1 else 'fail'} to save"
    score += f", {waiting} waiting" if waiting else ""
    if len(saves) == 1:
        outcome = "must save" if waiting else "fails" if failed else "saves"
        score = f"{escape(saves[0].who.name)} {outcome}"
    return f"🌀 {uses} ({escape(call.save.named)}): {score}"


def headline(blows: Sequence[ev.Attacked]) -> str:
    if len(blows) == 1:
        return f"{VERDICTS[blows[0].verdict][0]} {_blow(blows[0])}"
    attackers = list(dict.fromkeys(each.attacker for each in blows))
    who = words.numbered(attackers)
    if len(who) > _NAMES_ROOM:
        who = counted(len(attackers), "creature")
    return f"⚔️ {who} attack{'' if attackers[1:] else 's'}: {_score(blows)}"
