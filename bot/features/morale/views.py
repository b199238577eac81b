"""Morale tests and cornerings that track nothing."""

from collections.abc import Mapping, Sequence

from bot.discord.press import Press
from bot.discord.reply import Button, Card, Reply, Tone, reply
from bot.discord.text import counted, escape, percent
from bot.features.morale import buttons
from bot.table.views.morale import (
    REACTIONS,
    Tested,
    cornered_card,
    heading_of,
    test_card,
    test_lines,
)
from bot.table.views.words import names
from rules.morale import BREAKS, Conditions, Cornering, Rating, Reaction, Test, stands


def tests_reply(rating: Rating, conditions: Conditions, made: Sequence[Test]) -> Reply:
    """Show untracked tests."""
    first, count = made[0], len(made)
    if count == 1:
        card = test_card(Tested("", first.reaction, first))
        title, body, tone = card.title, card.body, card.tone
    else:
        tests = [Tested(f"#{n}", each.reaction, each) for n, each in enumerate(made, 1)]
        broke = sum(each.reaction in BREAKS for each in made)
        title = f"{'🏃' if broke else '🛡️'} {broke} of {counted(count, 'creature')} broke"
        seen = dict.fromkeys(each.reaction for each in made)
        does = [f"{REACTIONS[each].icon} *{REACTIONS[each].does()}*" for each in seen]
        heading = heading_of(first)
        body = "\n".join([heading, *test_lines(tests), "", *does])
        tone = Tone.BAD if broke else Tone.GOOD
    footer = f"Holds {percent(stands(rating, conditions))} of the time"

    again = buttons.TestMorale(
        "everyone",
        count,
        conditions.method,
        conditions.points,
        str(rating),
    ).id
    offered = [Button("Again", again)]
    if any(each.reaction is Reaction.FLEES for each in made):
        offered.append(Button("Cornered", buttons.Corner("everyone", str(rating)).id))
    return Reply((Card(title, body, tone, footer=footer),), tuple(offered))


def cornered_reply(cornering: Cornering) -> Reply:
    again = Button("Again", buttons.Corner("everyone", str(cornering.rating)).id)
    return Reply((cornered_card("", cornering.reaction, cornering),), (again,))


def which_reply(typed: str, readings: Mapping[str, Press]) -> Reply:
    offered = [Button(label, press.id, "primary") for label, press in readings.items()]
    body = f"“{escape(typed)}” is only part of a unit's name, so nothing was rolled."
    return reply("🤔 Which do you mean?", body, Tone.UNEASY, *offered)


def untracked_reply(namesakes: Sequence[str]) -> Reply:
    body = f"For {names(namesakes)}, give the whole name."
    return Reply((Card("ℹ️ That was for nobody on the board", body, Tone.QUIET),))
