"""The buttons under an attack."""

from collections.abc import Iterable, Sequence

from bot.discord.reply import Button
from bot.table import buttons
from rules.encounter import Encounter, Event
from rules.encounter import events as ev
from rules.encounter.actions import Revision
from rules.encounter.combat import revisions
from rules.encounter.state import FALLEN, Blow, Creature, Doubt, Hit

_MOST_SETTLED_AT_ONCE = 3
_MOST_REVISIONS = 5
_REVISIONS = {
    Revision.EXTRA: "+ {}",
    Revision.REACTION: "{}",
    Revision.RESIST: "{}",
    Revision.THROUGH: "Let it through",
    Revision.PASS: "Add nothing",
    Revision.KNOCK_OUT: "Knock out instead",
}


def _answers(blow: Blow) -> tuple[str, str]:
    if blow.save:
        return ("Fails", "Saves") if blow.save.negates else ("Full", "Half")
    return ("Magic or silver", "Ordinary weapon") if blow.doubt is Doubt.WEAPON else ("Hit", "Miss")


def _is_shared(state: Encounter, chooser: Creature, reaction: str) -> bool:
    """Tell if another character has the same reaction, whose button may be beside this."""
    others = (each for each in state.creatures if each.player and each.id != chooser.id)
    names = (action.name for each in others for action in each.stats.repertoire.reactions)
    return bool(chooser.player) and reaction in names


def revise_buttons(
    encounter: str,
    state: Encounter,
    hits: Iterable[Hit],
    *,
    referee: bool = False,
    on_panel: bool = False,
    only: Revision | None = None,
) -> list[Button]:
    """Offer each way to revise these hits. A reaction is offered at the first that it answers."""
    offered: dict[object, Button] = {}
    unseen = set() if referee else {each.id for each in state.creatures if each.hidden}
    for hit in (each for each in hits if each.blow.target not in unseen):
        for how, name, chooser, *_, secret in revisions.offers(state, hit):
            is_extra = how is Revision.EXTRA
            key = how, name, chooser.id, is_extra and hit.blow.critical
            if key in offered or (secret and not referee) or (on_panel and chooser.player):
                continue
            if only not in (None, how):
                continue
            label = _REVISIONS[how].format(name) + " (critical)" * (is_extra and hit.blow.critical)
            label += f": {chooser.name}" * (on_panel or _is_shared(state, chooser, name))
            offered[key] = Button(
                label, buttons.Revise(encounter, hit.blow.id, how, name).id, "primary"
            )
    return list(offered.values())[:_MOST_REVISIONS]


def without_spent(state: Encounter, drawn: Iterable[Button]) -> list[Button]:
    """Leave out the ways to revise a hit that are no longer on offer."""

    def is_live(press: buttons.Revise) -> bool:
        return bool(revisions.meant_by(state, press.hit, press.how, press.using))

    return [b for b in drawn if not buttons.Revise.owns(b.id) or is_live(buttons.Revise.read(b.id))]


def settle_buttons(
    encounter: str, state: Encounter, blows: Sequence[Blow], *, named: bool
) -> list[Button]:
    names, offered = {each.id: each.name for each in state.creatures}, []
    for row, blow in enumerate(blows[:_MOST_SETTLED_AT_ONCE]):
        which = ""
        if named:
            which = f": {names[blow.target]}" + ("" if blow.total is None else f" ({blow.total})")
        for label, in_full in zip(_answers(blow), (True, False), strict=True):
            press = buttons.Settle(encounter, blow.id, in_full)
            offered.append(Button(label + which, press.id, "primary", row if blows[1:] else None))
    return offered


def follow_ups(
    encounter: str, step: str, state: Encounter, events: Sequence[Event], *, referee: bool
) -> list[Button]:
    """Offer to settle the step's blows, or the next after a settled one, and to attack again."""
    struck = [each for each in events if isinstance(each, ev.Attacked | ev.Saved)]
    if not struck:
        return []
    seen = state.blows_seen(referee=referee)
    ordered = any(isinstance(each, ev.AttackOrdered) for each in events)
    ids = {each.blow for each in struck}
    if struck[0].settled:
        offered = settle_buttons(encounter, state, seen, named=True)
    else:
        own = [blow for blow in seen if blow.id in ids]
        offered = settle_buttons(encounter, state, own, named=len(own) > 1)
    hits = (each for each in state.hits if each.blow.id in ids)
    offered += revise_buttons(encounter, state, hits, referee=referee)
    hit = {each.target.id if isinstance(each, ev.Attacked) else each.who.id for each in struck}
    if ordered and any(each.id in hit and each.status not in FALLEN for each in state.creatures):
        offered.append(Button("Again", buttons.Again(encounter, step).id))
    return offered
