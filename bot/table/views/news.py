"""The table's news of a step: what was done, whose go it is, and the buttons that follow."""

from collections.abc import Sequence

from bot.discord.reply import Button, Card, Reply
from bot.table import buttons
from bot.table.views import attack_buttons, board, quick_actions, story
from bot.table.views.board import party
from rules.core.values import replace
from rules.encounter import Encounter, Event, order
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


def _parts(step: Step) -> tuple[list[Event], list[Event]]:
    """Return what was done, and what came of the go's passing."""
    public = step.seen_by(referee=False)
    passing = next((n for n, each in enumerate(public) if isinstance(each, GO_PASSES)), None)
    if passing is None:
        return public, []
    deeds: list[Event] = [each for each in public[:passing] if not isinstance(each, FinishedActing)]
    has_attacked = any(isinstance(each, AttackEvent) for each in deeds)
    return (deeds, public[passing:]) if has_attacked else ([], public)


def _in_hindsight(events: Sequence[Event]) -> list[Event]:
    """Once the next go has been played too, it is no news who was done, or up."""
    left = [
        each
        for each in events
        if not isinstance(each, FinishedActing | SlotBegan) or getattr(each, "passed_over", False)
    ]
    return [] if all(map(only_explains, left)) else left


def news_reply(
    encounter: str, state: Encounter, steps: Sequence[Step], author: str, *, hands_on: bool
) -> Reply:
    """Tell a person's step, and any goes that were played after it, each on its own card."""
    cards: list[Card] = []
    offered: dict[str, Button] = {}
    for step in steps:
        deeds, passing = _parts(step)
        if step is not steps[-1]:
            deeds, passing = _in_hindsight(deeds), _in_hindsight(passing)
        own = follow_ups(encounter, state, step, deeds) if deeds else ()
        if step.hides_dice:
            own += (Button("Dice", buttons.ShowDice(encounter, step.key).id),)
        again = buttons.Again(encounter, step.key).id
        # Of two that could not be told apart, the later stays.
        offered = {key: each for key, each in offered.items() if each.label not in _labels(own)}
        offered |= {each.id: each for each in own if not (hands_on and each.id == again)}
        if deeds:
            cards.append(replace(story.card(deeds), author=author * (step is steps[0])))
        if passing:
            cards.append(story.card(passing))
    pings = commanders.to_tell(state, deeds + passing, step.user)
    if passing:
        moment = order.moment(state) * all(isinstance(each, SlotBegan) for each in passing)
        cards[-1] = replace(board.with_reminders(cards[-1], state), moment=moment)
        pings = order.must_act(state, step.user) + pings
        if cards[1:] and pings and cards[0].body:  # a notification has the title, then the pings
            cards[0] = replace(cards[0], title=cards[0].title + " · next:")
    elif any(isinstance(each, FinishedActing) and each.everyone for each in deeds):
        pings += tuple(each for each in state.referees if each != step.user)
    return Reply(tuple(cards), tuple(offered.values()), pings=tuple(dict.fromkeys(pings)))


def _labels(offered: Sequence[Button]) -> set[str]:
    return {each.label for each in offered}
