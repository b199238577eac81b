"""The reminder to whoever is awaited."""

from bot.discord.reply import Button, Card, Reply, Tone
from bot.discord.text import shorten
from bot.table.buttons import AnswerCall, StandIn
from bot.table.views import board, quick_actions, words
from bot.table.views.attack_buttons import revise_buttons
from bot.table.views.board import go
from bot.table.views.words import names
from rules.core.values import replace
from rules.encounter import Encounter, order, plans, unattended
from rules.encounter.party import calls
from rules.encounter.quick_actions import QuickAction
from rules.encounter.state import Creature


def nudge_reply(encounter: str, state: Encounter) -> Reply:
    players, moment = order.yet_to_act(state), order.moment(state)
    awaited = [each for own in players.values() for each in own]
    offered = [go.next_button(encounter, state)]
    if any(isinstance(each, Creature) for each in awaited):
        offered = [
            Button("Referee: play it", StandIn(encounter, moment, skips=False).id),
            Button("Referee: skip it", StandIn(encounter, moment, skips=True).id),
        ]
        if plans.following(state, standing_in=True):
            press = StandIn(encounter, moment, skips=False, onward=True)
            offered.insert(1, Button("Play it, and Run", press.id))
        away = quick_actions.offer(encounter, QuickAction.AWAY, awaited)
        offered += [replace(each, label="Referee: play them until they're back") for each in away]
    pings = tuple(players)
    if choosers := unattended.choosers(state):
        pings, awaited = choosers, [each for each in state.creatures if each.player in choosers]
        offered = revise_buttons(encounter, state, state.hits)
    if call := calls.holding_up_play(state):
        awaited = [*calls.awaited(state, call)]
        pings = tuple(dict.fromkeys(c.player for c in calls.awaited(state, call) if c.player))
        offered = [
            Button(f"Roll {call.asked.label}", AnswerCall(encounter, call.id).id, "primary"),
            Button("Roll for the rest", AnswerCall(encounter, call.id, True).id),
        ]
    who = shorten(names(each.name for each in awaited), 300) or "the referee"
    card = Card(
        f"⏰ Waiting for {who}",
        f"{board.title(state)} · no word for {words.wait(state.nudge)}",
        Tone.QUIET,
    )
    buttons, menus = go.under_a_ping(encounter, state, offered)
    return Reply((card,), buttons, menus, pings=tuple(dict.fromkeys(pings + state.referees)))
