"""The controls of the present go. The board carries them, and so does the newest ping."""

from collections.abc import Sequence
from itertools import islice
from zlib import crc32

from bot.discord.reply import LABEL_ROOM, MOST_CHOICES, Button, Menu, packed, unlike
from bot.discord.text import shorten
from bot.table import buttons
from bot.table.views import words
from bot.table.views.attack_buttons import revise_buttons, without_spent
from bot.table.views.board import creatures, party
from rules.core.grouping import grouped
from rules.core.values import replace
from rules.encounter import Encounter, campaign, order, plans
from rules.encounter.actions import Revision
from rules.encounter.combat import dying, habits
from rules.encounter.state import Creature, Status

Controls = tuple[tuple[Button, ...], tuple[Menu, ...]]

_AND_THE_REST = " and the rest: attack, done"
_LEAST_FIRST_NAME = 4  # “Sir” names nobody
_LEAST_NAME = 12
_MOST_USUAL = 6


def mark_of(action: str) -> int:
    """Return what stands for an action in an id that has no room for its name."""
    return crc32(action.encode())


def _slot_name(state: Encounter, together: Sequence[Creature]) -> str:
    if state.by_sides:
        return " & ".join(dict.fromkeys(each.side for each in together))
    kinds = grouped(together, lambda each: each.kind)
    return " & ".join(
        f"{kind} ×{len(alike)}" if alike[1:] else alike[0].name for kind, alike in kinds.items()
    )


def next_label(state: Encounter) -> str:
    if state.between_fights:
        return party.next_label(state)
    if order.unrolled_sides(state, state.creatures):
        return "Roll initiative"
    # Monsters who only flee are passed over.
    playing = [each for each in state.creatures if each.player or each.status is not Status.FLEEING]
    following = order.who_is_next(state, playing) if state.initiative else []
    return (
        f"Next: {_slot_name(state, following)}"
        if following
        else f"End {words.turn(state.game, state.turn)}"
    )


def next_button(encounter: str, state: Encounter) -> Button:
    return Button(next_label(state), buttons.Next(encounter, order.moment(state)).id, "primary")


def done_label(state: Encounter) -> str:
    due = [dying.is_due(each) for own in order.yet_to_act(state).values() for each in own]
    return "Done" if not any(due) else "Death save" if all(due) else "Done, or death save"


def run_buttons(encounter: str, state: Encounter) -> list[Button]:
    is_over = state.between_fights or campaign.is_decided(state)
    if is_over:
        return []
    run = Button("Run", buttons.Run(encounter, order.moment(state), onward=True).id, "danger")
    plan = Button("Plan", buttons.OpenPlan(encounter).id)
    always = [] if state.auto_run else [auto_run_button(encounter, state)]
    if plans.left_to_run(state):
        return [run, plan, *always]
    return [run, *always] if plans.next_to_run(state) else []


def auto_run_button(encounter: str, state: Encounter) -> Button:
    label = "Stop auto-run" if state.auto_run else "Auto-run"
    return Button(label, buttons.AutoRun(encounter, not state.auto_run).id)


def _called(state: Encounter, creature: Creature, room: int) -> str:
    """A name that is too long gives way to its first word, if that is nobody else's."""
    first = creature.name.partition(" ")[0]
    if len(creature.name) <= room or len(first) < _LEAST_FIRST_NAME:
        return shorten(creature.name, room)
    namesakes = (c for c in state.creatures if c.player and c.name.partition(" ")[0] == first)
    return shorten(first if sum(1 for _ in namesakes) == 1 else creature.name, room)


def usual(encounter: str, state: Encounter) -> Controls:
    """Offer each character's usual attack: on its last target, or on another from a menu."""
    moment, offered, prompts = order.moment(state), [], []
    has_others, several = False, set[int | None]()
    targets: dict[str, Creature] = {}
    is_alone = sum(map(len, order.players_up(state).values())) == 1
    for ready in islice(habits.usual_goes(state), _MOST_USUAL):
        creature, using, foes, ends_go = ready
        # A label that is too long gives way before the target, who must not be mistaken.
        aim = f" → {foes[0].name}"
        room = max(_LEAST_NAME, LABEL_ROOM - len(f"{aim}, done"))
        who = _called(state, creature, max(room // 2, room - len(using)) - 2)
        label = shorten(using if is_alone else f"{who}: {using}", room) + aim
        press = buttons.Usual(encounter, moment, creature.id, mark_of(using), foes[0].id, ends_go)
        offered.append(Button(label + ", done" * ends_go, press.id, "danger"))
        if ends_go and is_alone:
            offered.append(Button(label, replace(press, ends_go=False).id))
            for name in ready.besides:
                again = replace(press, using=mark_of(name), ends_go=False)
                offered.append(Button(shorten(name, room) + aim, again.id))
        if not ends_go and creature.player not in several:
            several.add(creature.player)
            press_all = buttons.AllUsual(encounter, moment, creature.id)
            all_of_them = _called(state, creature, LABEL_ROOM - len(_AND_THE_REST)) + _AND_THE_REST
            offered.insert(-1, Button(all_of_them, press_all.id, "danger"))
        has_others |= ends_go and len(creature.stats.repertoire.choices) > 1
        if ends_go and foes[1:]:
            prompts.append(using)
            targets |= {each.id: each for each in foes}
    if has_others:
        offered.append(Button("Act, done", buttons.ActOnce(encounter, moment).id))
    if not prompts:
        return tuple(offered), ()
    prompt = f"{prompts[0]} → another, done…" if is_alone else "Another target, done…"
    choices = tuple(creatures.choice(state, each) for each in list(targets.values())[:MOST_CHOICES])
    menu = Menu(buttons.UsualAt(encounter, moment).id, prompt, choices)
    return tuple(offered), (menu,)


def last_reactions(encounter: str, state: Encounter, own: Sequence[Button]) -> list[Button]:
    """Offer Shield and the like to those who are up, whose go will close the hits on them."""
    up = {each.id for each in order.who_is_up(state) if each.player} if state.hits else set()
    hits = [hit for hit in state.hits if hit.blow.target in up]
    return unlike(revise_buttons(encounter, state, hits, only=Revision.REACTION), own)


def under_a_ping(encounter: str, state: Encounter, own: Sequence[Button] = ()) -> Controls:
    """Return a message's own buttons, and after them all that the present go calls for."""
    if state.between_fights:
        return tuple(own), ()
    attacks, menus = usual(encounter, state)
    own = without_spent(state, own)
    offered = [
        *own,
        *last_reactions(encounter, state, own),
        *attacks,
        *run_buttons(encounter, state),
    ]
    last_row = []
    if campaign.is_decided(state):
        offered.append(Button("End fight", buttons.End(encounter).id))
    if any(each.stats.attacks for each in order.who_is_up(state)):
        last_row.append(Button("Act", buttons.Act(encounter).id, "primary"))
    if order.yet_to_act(state):
        last_row.append(Button(done_label(state), buttons.Done(encounter, order.moment(state)).id))
    else:
        last_row.append(next_button(encounter, state))
    last_row.append(Button("Referee", buttons.Panel(encounter).id))
    return packed(offered, last_row, menus), menus
