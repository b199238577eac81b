"""Quick actions as buttons. The panel, the board and replies all offer these."""

from collections.abc import Iterable, Sequence

from bot.discord.reply import FORM_TITLE_ROOM, Button, Field
from bot.discord.text import shorten, unescape
from bot.table import buttons
from bot.table.views.words import numbered
from rules.core.values import replace
from rules.encounter import Event
from rules.encounter.quick_actions import QuickAction, likely_after, suited_to
from rules.encounter.state import Combatant

LABELS = {
    QuickAction.DAMAGE: "Damage",
    QuickAction.HEAL: "Heal",
    QuickAction.TEST: "Test morale",
    QuickAction.CORNER: "Cornered",
    QuickAction.OPEN_WAY: "Way open",
    QuickAction.ESCAPE: "Escaped",
    QuickAction.SURRENDER: "Surrenders",
    QuickAction.FIGHT_ON: "Fights on",
    QuickAction.RALLY: "Fights on",
    QuickAction.REVEAL: "Reveal",
    QuickAction.KILL: "Kill",
    QuickAction.STABILIZE: "Stabilize",
    QuickAction.EFFECT: "Effect",
    QuickAction.HIDDEN_EFFECT: "Hidden effect",
    QuickAction.END_EFFECT: "End effect",
    QuickAction.AWAY: "Away",
    QuickAction.BACK: "Back",
    QuickAction.MOVE: "Move",
    QuickAction.LOSSES: "Losses",
    QuickAction.CHECK: "Morale check",
    QuickAction.SHAKE: "Shaken",
    QuickAction.ROUT: "Routed",
    QuickAction.STARVE: "Mark starved",
    QuickAction.SORTIE: "Sortie",
    QuickAction.TARGET: "Target",
    QuickAction.CONTACT: "In contact",
    QuickAction.LET_RUN: "Let it run",
    QuickAction.REIN_IN: "Rein it in",
}
_AMOUNT = [Field("How much?", "7, 1d6+2, a saved roll, or 8d6 fire, dex 15")]
_EFFECT = [
    Field("The condition", "Poisoned"),
    Field(
        "What it does, if the game doesn't know",
        "+1d4 attacks, resist fire",
        "does",
        required=False,
    ),
    Field("When it ends", "3, 10 minutes, save wis 13 or damaged", "turns", required=False),
]
# The actions that ask for something first.
FORMS = {
    QuickAction.DAMAGE: _AMOUNT,
    QuickAction.HEAL: [Field("How much?", "7, 1d6+2, a saved roll, or full")],
    QuickAction.EFFECT: _EFFECT,
    QuickAction.HIDDEN_EFFECT: _EFFECT,
    QuickAction.END_EFFECT: [Field("Which?", "Its name, or the start of it")],
    QuickAction.LOSSES: [Field("Figures lost", "3")],
    QuickAction.MOVE: [Field("Where to?", "E4 or 12,30")],
}
TAKE_DICE = (QuickAction.DAMAGE, QuickAction.HEAL, QuickAction.LOSSES)


def form_title(action: QuickAction, targets: Sequence[Combatant]) -> str:
    title = f"{LABELS[action]}: {unescape(numbered(each.name for each in targets))}"
    if len(title) <= FORM_TITLE_ROOM or len(targets) == 1:
        return title
    return f"{LABELS[action]}: {shorten(targets[0].name, 15)} and {len(targets) - 1} more"


def offer(
    encounter: str, action: QuickAction, combatants: Iterable[Combatant], scope: str = ""
) -> list[Button]:
    """Return the action's button, if it suits anyone. If it suits several, it will ask which."""
    suited = [each.id for each in combatants if action in suited_to(each)]
    scope = suited[0] if len(suited) == 1 else scope
    return [Button(LABELS[action], buttons.Offer(encounter, action, scope).id)] if suited else []


def follow_ups(
    encounter: str, step: str, combatants: Sequence[Combatant], events: Sequence[Event]
) -> list[Button]:
    offered = []
    for action, ids in likely_after(events).items():
        suited = [each for each in combatants if action in suited_to(each)]
        concerned = [each for each in suited if each.id in ids]
        # It stands in for the board's own, which is for all who flee.
        is_for_all = action is QuickAction.CORNER and concerned[1:] and suited != concerned
        scope = "" if is_for_all else buttons.OF_STEP + step
        for button in offer(encounter, action, concerned, scope):
            # It acts at once, so it must say on which of those who flee.
            is_one_of_several = action is QuickAction.CORNER and suited[1:] and not concerned[1:]
            whom = f": {concerned[0].name}" if is_one_of_several else ""
            offered.append(replace(button, label=button.label + whom))
    return offered
