"""A check's one card, and the panel from which a referee calls for one."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.discord.reply import MOST_CHOICES, Button, Card, Choice, Menu, Reply, Tone
from bot.discord.text import escape, sentence
from bot.features.checks import buttons
from bot.table.buttons import AnswerCall
from bot.table.views.attack_buttons import settle_buttons
from bot.table.views.story.party import asked_words, attempt_words
from bot.table.views.words import names
from rules.core.values import replace
from rules.encounter import Encounter, campaign
from rules.encounter.events import Checked
from rules.encounter.party import calls, own_rolls
from rules.encounter.secrecy import for_table
from rules.encounter.state import Attempt, Call

_DIFFICULTIES = (5, 8, *range(10, 21), 22, 25, 30)


def _line(attempt: Attempt) -> str:
    icon, outcome, working = attempt_words(attempt)
    outcome += "" if attempt.took is None else f", takes {attempt.took}"
    return " · ".join(filter(None, [f"{icon} **{escape(attempt.name)}: {outcome}**", working]))


def _waiting(state: Encounter, call: Call) -> list[str]:
    awaited = [each.name for each in calls.awaited(state, call) if not each.hidden]
    return [f"⌛ Waiting for {names(awaited)}"] if awaited else []


def check_reply(encounter: str, state: Encounter, call: Call) -> Reply:
    """Return the card that the whole table sees."""
    seen = for_table(calls.results(call), private_rolls=state.private_rolls)
    lines = [_line(each.attempt) for each in seen if isinstance(each, Checked)]
    if call.blind and (rolled := [each.name for each in call.attempts if not each.hidden]):
        lines.append(f"🙈 Rolled blind: {names(rolled)}")
    offered = []
    if waiting := _waiting(state, call):
        offered.append(Button("Roll", AnswerCall(encounter, call.id).id, "primary"))
        offered.append(Button("Roll for the rest", AnswerCall(encounter, call.id, True).id))
    blows = calls.unsettled(state, call)
    offered += settle_buttons(encounter, state, blows, named=True)
    # Not where only the hidden have secrets, or the button would give them away.
    if (
        call.blind
        or state.private_rolls
        or any(not (a.is_character or a.hidden) for a in call.attempts)
    ):
        offered.append(Button("Results", buttons.Results(encounter, call.id).id))
    is_secret = call.blind or state.private_rolls
    asked = replace(call.asked, difficulty=None) if is_secret else call.asked
    return Reply((Card(f"🎯 {asked_words(asked)}", "\n".join(lines + waiting)),), tuple(offered))


def all_in_reply(state: Encounter, call: Call) -> Reply:
    title = f"🎯 All have rolled: {asked_words(replace(call.asked, difficulty=None))}"
    return Reply((Card(title),), pings=state.referees)


def results_reply(state: Encounter, call: Call) -> Reply:
    lines = [*map(_line, call.attempts), *_waiting(state, call)]
    return Reply((Card(f"👑 {asked_words(call.asked)}", "\n".join(lines), Tone.QUIET),))


class Chosen(NamedTuple):
    what: Sequence[str] = ()
    difficulty: Sequence[str] = ()
    who: Sequence[str] = ()


def panel_reply(encounter: str, state: Encounter, chosen: Chosen) -> Reply:
    party = campaign.party_of(state)
    known = sorted({name for each in party for name in own_rolls.names_of(state.rules, each.stats)})
    choices = [Choice(sentence(name), name, selected=name in chosen.what) for name in known]
    checks = [each for each in choices if not each.value.endswith(" save")]
    numbers = [own for each in party for own in (*each.stats.checks, *each.stats.saves)]
    difficulties = _DIFFICULTIES if any(each.bonus is not None for each in numbers) else ()
    menus = [
        (buttons.What, "A check…", checks),
        (buttons.WhichSave, "A save…", [each for each in choices if each not in checks]),
        (
            buttons.HowHard,
            "No DC",
            [Choice(f"DC {n}", str(n), selected=str(n) in chosen.difficulty) for n in difficulties],
        ),
        (
            buttons.Who,
            "Everyone",
            [Choice(c.name, c.id, selected=c.id in chosen.who) for c in party],
        ),
    ]
    shown = (
        Menu(kind(encounter).id, prompt, tuple(some[:MOST_CHOICES]), several=kind is buttons.Who)
        for kind, prompt, some in menus
        if some
    )
    offered = (
        Button("Call for it", buttons.Call(encounter, False).id, "primary"),
        Button("Call blind", buttons.Call(encounter, True).id),
    )
    card = Card(
        "🎯 What must they roll?",
        tone=Tone.QUIET,
        footer="/check has more, such as a trap's damage",
    )
    return Reply((card,), offered, tuple(shown))
