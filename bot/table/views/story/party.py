"""What the party does between fights, and its checks, in words."""

from typing import assert_never

from bot.discord.text import counted, escape, sentence
from bot.table.views.story.attacks import roll_words
from bot.table.views.story.line import Line
from bot.table.views.words import time_words
from rules.encounter import events as ev
from rules.encounter.actions import RestKind
from rules.encounter.state import Attempt
from rules.stats import Asked, Skill

RESTS = {RestKind.SHORT: "Short rest", RestKind.LONG: "Long rest", RestKind.FULL: "Heal in full"}


def spoils_words(spoils: ev.Spoils) -> str:
    whole = f"**{spoils.xp:,} XP**"
    if not spoils.characters:
        return whole
    each = f"{spoils.each:,} each for {counted(spoils.characters, 'character')}"
    halves = f", and {int(spoils.each / 2):,} each for {counted(spoils.retainers, 'retainer')}"
    return f"{whole}: {each}" + halves * bool(spoils.retainers)


def asked_words(asked: Asked) -> str:
    is_initials = len(asked.name) == 2 and not asked.is_save  # as in IQ
    name = asked.label.upper() if is_initials else sentence(asked.label)
    return escape(name) + ("" if asked.difficulty is None else f", DC {asked.difficulty}")


def attempt_words(attempt: Attempt) -> tuple[str, str, str]:
    """Return the icon, the outcome and the working."""
    roll = attempt.roll
    working = roll_words(roll) if roll else escape(attempt.because)
    if attempt.passed is not None:
        return ("✅", "passes", working) if attempt.passed else ("❌", "fails", working)
    if roll and roll.total is not None:
        return "🎲", str(roll.total), working
    # A monster's roll is as secret as its lack of one.
    return "❔", "has no number for it" if attempt.is_character else "the referee's to say", working


def party_line(event: ev.PartyEvent) -> Line:
    match event:
        case ev.FightEnded():
            return Line("🏁", "The party sets out" if event.was_peaceful else "The fight ends")
        case ev.FightResumed():
            return Line("📥", "The fight goes on")
        case ev.TimePassed():
            so_far = f" · {time_words(event.clock)} in all" * (event.clock > event.seconds)
            return Line("⏳", f"{time_words(event.seconds)} later{so_far}")
        case ev.Rested(RestKind.FULL):
            return Line("⛺", "The party is as good as new")
        case ev.Rested():
            return Line("⛺", f"{RESTS[event.kind]}: {time_words(event.seconds)}")
        case ev.Counted():
            return Line("🔋", f"{escape(event.name)}, {event.left} left", event.who.name)
        case ev.Awarded():
            return Line("⭐", f"{spoils_words(event.spoils)}. That makes {event.total:,}")
        case ev.WanderingSet(wandering):
            if not wandering:
                return Line("👣", "No more wandering monsters")
            chance = escape(str(Skill(wandering.table, trial=wandering.chance)))
            return Line("👣", f"{chance}, every {counted(wandering.turns, 'turn')}")
        case ev.WanderingRolled(roll=roll):
            label = "Wandering monsters" if roll.passed else "No wandering monsters"
            return Line("👣", label, event.table, working=roll_words(roll))
        case ev.CheckCalled():
            return Line("🎯", asked_words(event.asked))
        case ev.Checked():
            icon, outcome, working = attempt_words(event.attempt)
            return Line(icon, f"{asked_words(event.asked)}, {outcome}", event.attempt.name, working)
        case _:
            assert_never(event)
