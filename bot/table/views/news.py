"""The table's news of a step: what was done, whose go it is, and the buttons that follow."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.discord.reply import Button, Card, Reply, unlike
from bot.table import buttons
from bot.table.views import attack_buttons, board, quick_actions, story
from bot.table.views.board import party
from rules.core.values import replace
from rules.encounter import Encounter, Event, campaign, order, unattended
from rules.encounter.events import (
    AttackEvent,
    FinishedActing,
    SidesRolled,
    SlotBegan,
    TurnBegan,
    only_explains,
)
from rules.encounter.siege import commanders
from rules.encounter.undo import Step

GO_PASSES = (TurnBegan, SlotBegan, SidesRolled)


def follow_ups(
    encounter: str, state: Encounter, step: Step, events: Sequence[Event], *, referee: bool = False
) -> tuple[Button, ...]:
    return (
        *attack_buttons.follow_ups(encounter, step.key, state, events, referee=referee),
        *quick_actions.follow_ups(encounter, step.key, state.combatants, events),
        *party.follow_ups(encounter, state, events),
    )


class _Seen(NamedTuple):
    """What the table sees of a step."""

    step: Step
    deeds: list[Event]
    passing: list[Event]  # what came of the go's passing

    @classmethod
    def of(cls, step: Step) -> "_Seen":
        public = step.seen_by(referee=False)
        at = next((n for n, each in enumerate(public) if isinstance(each, GO_PASSES)), None)
        if at is None:
            return cls(step, public, [])
        deeds: list[Event] = [each for each in public[:at] if not isinstance(each, FinishedActing)]
        has_attacked = any(isinstance(each, AttackEvent) for each in deeds)
        return cls(step, deeds, public[at:]) if has_attacked else cls(step, [], public)


def _in_hindsight(events: Sequence[Event]) -> list[Event]:
    """Once the next go has been played too, it is no news who was done, or up."""
    left = [
        each
        for each in events
        if not isinstance(each, FinishedActing | SlotBegan) or getattr(each, "passed_over", False)
    ]
    return [] if all(map(only_explains, left)) else left


def _passages(seen: Sequence[_Seen]) -> Iterator[list[Event]]:
    """Yield the events of each card. What opens a go, such as a troll's healing, goes with it."""
    opening: list[Event] = []
    for each in seen[:-1]:
        deeds, passing = _in_hindsight(each.deeds), _in_hindsight(each.passing)
        yield opening + deeds
        is_a_new_turn = any(isinstance(event, TurnBegan) for event in passing)
        yield passing * is_a_new_turn
        opening = passing * (not is_a_new_turn)
    yield from (opening + seen[-1].deeds, seen[-1].passing)


def _buttons(
    encounter: str, state: Encounter, seen: Sequence[_Seen], *, hands_on: bool
) -> list[Button]:
    offered: list[Button] = []
    for step, deeds, _ in seen:
        own = list(follow_ups(encounter, state, step, deeds))
        if hands_on:
            own = [each for each in own if not buttons.Again.owns(each.id)]
        offered = unlike(offered, own) + own
    for number, step in enumerate((each.step for each in seen if each.step.hides_dice), 1):
        label = f"Dice {number}" if number > 1 else "Dice"
        offered.append(Button(label, buttons.ShowDice(encounter, step.key).id))
    return offered


def _pings(state: Encounter, seen: _Seen) -> tuple[int, ...]:
    last, deeds, passing = seen
    pings = commanders.to_tell(state, deeds + passing, last.user)
    referees = tuple(each for each in state.referees if each != last.user)
    if passing:
        pings += referees * campaign.is_decided(state)
        return (unattended.choosers(state) or order.must_act(state, last.user)) + pings
    if any(isinstance(each, FinishedActing) and each.everyone for each in deeds):
        return pings + (unattended.choosers(state) or referees)
    return pings


def news_reply(
    encounter: str, state: Encounter, steps: Sequence[Step], author: str, *, hands_on: bool
) -> Reply:
    """Tell a person's step, and any goes that were played after it, each on its own card."""
    seen = list(map(_Seen.of, steps))
    passages, pings = list(_passages(seen)), tuple(dict.fromkeys(_pings(state, seen[-1])))
    cards: list[Card] = [story.card(each) for each in passages if each]
    if passing := passages[-1]:
        moment = order.moment(state) * all(isinstance(each, SlotBegan) for each in passing)
        cards[-1] = replace(board.with_reminders(cards[-1], state), moment=moment)
    # A notification has only the first title, and then the pings.
    later = [event for each in list(filter(None, passages))[1:] for event in each]
    title = cards[0].title + story.who_fell(later)
    title += " · next:" * bool(passing and pings and cards[1:] and cards[0].body)
    cards[0] = replace(cards[0], title=title, author=author * bool(passages[0]))
    offered = _buttons(encounter, state, seen, hands_on=hands_on)
    return Reply(tuple(cards), tuple(offered), pings=pings)
