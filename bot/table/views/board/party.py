"""The board between fights, and the buttons of the party that a fight's board has too."""

from collections.abc import Sequence

from bot.discord.reply import ROW, Button
from bot.discord.text import shorten
from bot.table import buttons
from bot.table.views.board import creatures, units
from bot.table.views.board.roster import roster
from bot.table.views.supplies import uses_left
from bot.table.views.words import names, time_words
from rules.core.values import replace
from rules.encounter import Encounter, Event, campaign, order
from rules.encounter.actions import RestKind
from rules.encounter.combat import influences
from rules.encounter.events import Counted, Note, Noted, Rested
from rules.encounter.party import exploring, resting
from rules.encounter.state import Creature
from rules.stats import effect_key

_COUNTERS_ROOM = 250
_MOST_OFFERED = 10
_TORCH = effect_key(resting.TORCH)


def _line(state: Encounter, creature: Creature) -> str:
    earned = [f"⭐ {creature.earned:,}"] if creature.earned else []
    line = creatures.line([creature], creatures.condition(state, creature) + earned)
    left = uses_left(state.rules, creature) if creature.is_character and creature.acts else []
    return "\n".join([line, *(shorten(each, _COUNTERS_ROOM) for each in left)])


def body(state: Encounter, room: int) -> str:
    head = [f"⏳ {time_words(state.clock) if state.clock else 'No time'} gone · ⭐ {state.xp:,} XP"]
    if pressed := exploring.pressed_for_time(state):
        head.append(f"⚠️ Every round counts for {shorten(names(c.name for c in pressed), 200)}")
    visible = state.visible_to(None)
    told = [*head, *(_line(state, each) for each in visible), *units.lines(state, state.units)]
    if (
        len({each.side for each in visible} | {each.side for each in state.units}) > 1
        or sum(map(len, told)) + len(told) > room
    ):
        told = [*head, roster(replace(state, initiative=False), room - sum(map(len, head)) - 2)]
    return "\n".join(told)


def next_label(state: Encounter) -> str:
    return "Next round" if exploring.pressed_for_time(state) else "Next: 10 minutes"


def own_buttons(encounter: str, state: Encounter) -> list[Button]:
    """Return those that move play on between fights."""
    start = Button("Start fight", buttons.StartFight(encounter).id)
    if campaign.foes(state):
        return [replace(start, style="primary")]
    moment = order.moment(state)
    return [Button(next_label(state), buttons.Next(encounter, moment).id, "primary"), start]


def shared_buttons(encounter: str, state: Encounter) -> list[Button]:
    party, between = campaign.party_of(state), state.between_fights
    is_worn = any(each.is_wounded or each.used for each in party)
    offered = {
        "Check": (buttons.Check, between and any(c.stats.checks or c.stats.saves for c in party)),
        "Sheet": (
            buttons.Sheet,
            any(c.player and (between or c.stats.checks or c.stats.counters) for c in party),
        ),
        "Rest": (buttons.Rest, bool(party) and (between or (state.lull and is_worn))),
        "XP": (buttons.Award, between),
    }
    return [Button(label, kind(encounter).id) for label, (kind, suits) in offered.items() if suits]


def follow_ups(encounter: str, state: Encounter, events: Sequence[Event]) -> list[Button]:
    return _hit_dice(encounter, state, events) + _torches(encounter, state, events)


def _torches(encounter: str, state: Encounter, events: Sequence[Event]) -> list[Button]:
    ended = (e for e in events if isinstance(e, Noted) and e.note is Note.EFFECT_ENDED)
    ids = {each.who.id for each in ended if each.who and effect_key(str(each.value)) == _TORCH}
    bearers = [each for each in campaign.party_of(state) if each.id in ids] if ids else []
    return [
        Button(f"{each.name}: light another", buttons.Relight(encounter, each.id).id)
        for each in bearers[:ROW]
        if influences.can_act(state.rules, each.as_seen())
    ]


def _hit_dice(encounter: str, state: Encounter, events: Sequence[Event]) -> list[Button]:
    """Offer hit dice to the wounded after a short rest, and again when one has been spent."""
    has_rested = any(isinstance(each, Rested) and each.kind is RestKind.SHORT for each in events)
    counted = {each.name for each in events if isinstance(each, Counted)}
    dice = (c.name for each in state.creatures for c in each.stats.counters if c.heals)
    if not has_rested and (not counted or counted.isdisjoint(dice)):
        return []
    one, several = [], []
    for each in filter(lambda each: each.is_wounded, campaign.party_of(state)):
        for supply in filter(lambda supply: supply.left, resting.hit_dice(state, each)):
            press = buttons.Count(encounter, each.id, -1, supply.counter.name)
            one.append(Button(f"{each.name}: heal {supply.counter.heals}", press.id))
            if (wanted := resting.hit_dice_wanted(state, each, supply)) > 1:
                label = f"{each.name}: {wanted} {supply.counter.name}"
                several.append(Button(label, replace(press, change=-wanted).id))
    return (one + several)[:_MOST_OFFERED]
