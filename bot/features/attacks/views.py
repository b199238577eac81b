"""Attacking by tapping: the private panel that Act opens."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.discord.reply import (
    LAST_ROW,
    MOST_CHOICES,
    ROW,
    Button,
    Card,
    Choice,
    Field,
    Menu,
    Reply,
    Tone,
    paged,
)
from bot.discord.text import escape, shorten, unescape
from bot.features.attacks import buttons
from bot.table.buttons import Act, Again, EditCharacter
from bot.table.views import story, words
from bot.table.views.board import creatures, go
from bot.table.views.choices import with_other_pages
from bot.table.views.stats import stat_phrases
from bot.table.views.supplies import uses_left
from rules.core.grouping import grouped
from rules.core.names import fold
from rules.core.values import replace
from rules.encounter import Encounter, Event, order
from rules.encounter import events as ev
from rules.encounter.combat import attackers, dying, habits, supplies
from rules.encounter.combat.attackers import EVERYONE
from rules.encounter.state import FALLEN, Creature, Status
from rules.stats import Situation

SAID = "said:"  # begins the value that stands for a player's own words
DONE = "done:"  # and the value that ends the go of a moment
WORDS_FORM = [Field("In your own words", "She vaults the table, roaring", required=False)]
_EDGES = {"adv": +1, "dis": -1}
_TOGGLE = "="  # begins a toggle's value, since its name can be anything
_ALL_FOES = "*"  # is drawn again as each of them, so that some can be taken off
_LINE_ROOM = 300


class Manner(NamedTuple):
    """How the next action is made, as the panel's menu of toggles has it."""

    ticked: Collection[str] | None = None  # None for what is likely
    words: str = ""
    token: str = ""  # of the words
    ends_go: str | None = None  # the moment


AS_IS_LIKELY = Manner()


def _toggles(state: Encounter, acting: Sequence[Creature]) -> dict[str, bool]:
    room = MOST_CHOICES - len(_EDGES) - 2  # for the player's words, and for ending the go
    return dict(list(habits.toggles_of(state, acting).items())[:room])


def situation(state: Encounter, acting: Sequence[Creature], manner: Manner) -> Situation:
    """Return how what is ticked differs from what is likely."""
    if (ticked := manner.ticked) is None:
        return Situation()
    likely = _toggles(state, acting)
    changed = [name for name in likely if likely[name] != (_TOGGLE + name in ticked)]
    return Situation(
        edges=tuple(sorted(edge for value, edge in _EDGES.items() if value in ticked)),
        on=tuple(name for name in changed if not likely[name]),
        off=tuple(name for name in changed if likely[name]),
    )


def _toggle_menu(at: Act, state: Encounter, acting: Sequence[Creature], manner: Manner) -> Menu:
    likely = _toggles(state, acting)
    usual = [_TOGGLE + name for name in likely if likely[name]]
    ticked = usual if manner.ticked is None else manner.ticked
    labels = {value: value.title() for value in _EDGES} | {_TOGGLE + name: name for name in likely}
    choices = [
        Choice(label, value, "Likely, here" * (value in usual), value in ticked)
        for value, label in labels.items()
    ]
    if manner.words:
        choices.append(Choice(f"“{manner.words}”", SAID + manner.token, "Your words", True))
    if manner.ends_go:
        choices.append(Choice("Then I am done", DONE + manner.ends_go, selected=True))
    press = buttons.TogglesChosen(at.encounter, at.attackers, at.page)
    return Menu(press.id, "Adv, Dis and toggles…", tuple(choices), several=True)


def _name(group: Sequence[Creature]) -> str:
    return words.numbered(each.name for each in group)


def _attacker_menu(
    encounter: str, groups: Sequence[Sequence[Creature]], chosen: str, *, together: bool
) -> Menu:
    choices = (
        [Choice("All of them", EVERYONE, "Each with its first attack", not chosen)]
        if together
        else []
    )
    choices += [
        Choice(unescape(_name(each)), each[0].id, each[0].side, each[0].id == chosen)
        for each in groups
    ]
    return Menu(
        buttons.AttackersChosen(encounter).id, "Who attacks…", tuple(choices[:MOST_CHOICES])
    )


def _stats(state: Encounter, group: Sequence[Creature]) -> list[str]:
    """Return their actions, one to a line, what is left of them, and all else about a character."""
    first = group[0]
    lines = [escape(str(each)) for each in first.stats.attacks]
    if first.is_character:
        lines += [
            " · ".join(stat_phrases(first.stats.without("attacks", "counters", "notes")).values())
        ]
    for left, alike in grouped(group, lambda each: "".join(uses_left(state.rules, each))).items():
        lines.append(f"{left} ({_name(alike)})" if left and alike != list(group) else left)
    return list(filter(None, lines))


def _plain_aim(state: Encounter, acting: Sequence[Creature], name: str) -> str:
    if habits.is_for_oneself(acting[0], name):
        return ""
    found = habits.plain_targets(state, acting, name)
    return " → all foes" if found[1:] else f" → {found[0].name}" if found else ""


def _lack(acting: Sequence[Creature], name: str) -> str:
    if not all(habits.is_spent(each, name) for each in acting):
        return ""
    lacks = supplies.lacking(acting[0], acting[0].stats.repertoire.choices[name][0])
    slot = lacks and supplies.next_slot(acting[0], lacks)
    return f" (needs {slot.name})" if slot else " (spent)"


def _actions(
    encounter: str,
    state: Encounter,
    key: str,
    acting: Sequence[Creature],
    first_row: int,
    *,
    is_aimed: bool,
) -> tuple[list[Button], list[Menu]]:
    """Offer a group's actions as buttons, and in a menu those for which no row is left."""
    if not key:
        everyone = Button("Attack", buttons.Strike(encounter, EVERYONE, "").id, "danger", first_row)
        return [everyone] * bool(acting), []
    labels = {
        name: name
        + " (self)" * habits.is_for_oneself(acting[0], name)
        + ("" if is_aimed else _plain_aim(state, acting, name))
        + _lack(acting, name)
        for name in acting[0].stats.repertoire.choices
    }
    names, room, menus = list(labels), (LAST_ROW - first_row) * ROW, []
    if names[room:]:
        names = habits.likeliest_first(state, acting[0])
        names, others = names[: room - ROW], names[room - ROW :]
        choices = tuple(Choice(labels[name], name) for name in others)
        prompt = "Another action…" if names else "Then choose an action…"
        menus.append(Menu(buttons.ActionChosen(encounter, key).id, prompt, choices))
    offered = [
        Button(
            labels[name],
            buttons.Strike(encounter, key, name).id,
            "danger",
            first_row + len(menus) + index // ROW,
        )
        for index, name in enumerate(names)
    ]
    return offered, menus


def _notes(acting: Sequence[Creature], *, referee: bool) -> list[Card]:
    """A player is shown only those that are about one of their characters' actions."""
    kinds = {}
    for each in (each for each in acting if referee or each.is_character):
        names = set(map(fold, each.stats.repertoire.choices))
        notes = [note for note in each.stats.notes if note.title or not note.sort]
        if notes := [note for note in notes if referee or fold(note.name) in names]:
            kinds[each.kind] = notes
    lines = [
        f"**{escape(kind)}** · " * (len(kinds) > 1) + escape(str(note))
        for kind, notes in kinds.items()
        for note in notes
    ]
    whose = "Yours" if referee else "The referee's"
    title = f"📖 {whose} to run: Mettle does not apply these"
    return [Card(title, "\n".join(lines), Tone.QUIET)] if lines else []


def _is_a_fall(event: Event) -> bool:
    return isinstance(event, ev.HealthChanged) and event.is_character and event.became in FALLEN


def recap(steps: Sequence[Sequence[Event]], own: Collection[str], *, whole: bool) -> list[Card]:
    """Tell steps by their headlines, and in a step of many blows what befell one's own."""
    lines = [] if whole else ["*/encounter log has what came before.*"]
    for events in steps:
        # Beside a blow, the round that it ended would take the place of its kills.
        is_a_blow = any(isinstance(each, ev.Attacked | ev.Used) for each in events)
        untold = (ev.SlotBegan, ev.FinishedActing, *[ev.TurnBegan] * is_a_blow)
        news = [each for each in events if not isinstance(each, untold)]
        if not all(map(ev.only_explains, news)):
            lines.append(story.card(news).title)
        if is_a_blow:  # after which a troll may have died, for want of healing
            lines += story.lines([each for each in news if isinstance(each, ev.StatusSet)])
        felt = [e for e in news if isinstance(e, ev.HealthChanged | ev.EffectBegan)]
        if felt[1:] or sum(isinstance(each, ev.Attacked | ev.Saved) for each in news) > 1:
            lines += story.lines([each for each in felt if each.who.id in own or _is_a_fall(each)])
    body = "\n".join(shorten(each, _LINE_ROOM) for each in lines)
    return [Card("🕰️ Since you last acted", body, Tone.QUIET)] if lines else []


def act_reply(
    at: Act,
    state: Encounter,
    user: int,
    selected: Collection[str] = (),
    manner: Manner = AS_IS_LIKELY,
    again: str | None = None,
) -> Reply:
    """Draw a person's panel of actions. `again` is the key of the one that they just took."""
    referee, encounter = user in state.referees, at.encounter
    groups, together = attackers.groups(state, user), attackers.all_together(state, user)
    acting = attackers.by_key(state, user, at.attackers)
    key = acting[0].id if acting and acting != together else ""
    at = Act(encounter, key, at.page)

    targets = attackers.likely_targets(state, user, acting) if acting else []
    shown, turners, where = paged(targets, at.page, lambda to: Act(encounter, key or EVERYONE, to))
    friendly = habits.friendly_sides(state, acting[0]) if acting else set()
    foes = [c.id for c in targets if c.side not in friendly and c.status is not Status.DOWN]
    selected = {*selected, *foes} if _ALL_FOES in selected else selected
    choices = tuple(creatures.choice(state, each, each.id in selected) for each in shown)
    has_room = not turners and len(choices) < MOST_CHOICES
    if has_room and foes[2:] and any(map(habits.catches_many, acting)):
        choices += (Choice("All foes", _ALL_FOES),)
    menus = [_attacker_menu(encounter, groups, key, together=bool(together))] if groups[1:] else []
    if choices:
        menus += [
            _toggle_menu(at, state, acting, manner),
            Menu(
                buttons.TargetsChosen(encounter, key, at.page).id,
                "Choose a target…",
                with_other_pages(choices, targets, selected),
                several=True,
            ),
        ]
    offered, more = _actions(encounter, state, key, acting, len(menus), is_aimed=bool(selected))

    own = [each for each in state.creatures if each.player == user]
    last_row = [Button("Again", Again(encounter, again).id, "primary")] if again else []
    if referee or user in order.players_up(state):
        finish = "Death save" if any(map(dying.is_due, own)) else "Done"
        finish = go.next_label(state) if referee else finish
        last_row.append(Button(finish, buttons.ActDone(encounter, order.moment(state)).id))
    last_row += turners
    if choices:
        last_row.append(Button("Say…", buttons.Say(encounter, key, at.page).id))
    editable = [each for each in acting or own if each in own and each.status is not Status.KILLED]
    if editable:
        edit = EditCharacter(encounter, editable[0].id)
        last_row.append(Button("Edit character", edit.id))
        last_row.append(Button("More stats", replace(edit, more=True).id))

    body = _stats(state, acting) if key else []
    if not acting:
        body = [f"{escape(each.name)} is {words.short_status(each.status)}." for each in own]
    elif not (offered or more):
        body.append("No attacks are known. A character's form takes them, and so does /edit.")
    if len(groups) + bool(together) > MOST_CHOICES:
        body.append("*For those that the menu has no room for, use /attack.*")
    card = Card(
        f"⚔️ {shorten(_name(acting), 200) or 'Nobody of yours can attack'}",
        "\n".join(body),
        Tone.QUIET,
        footer=where,
    )
    return Reply(
        (card, *_notes(acting, referee=referee)),
        (*offered, *(replace(each, row=LAST_ROW) for each in last_row[:ROW])),
        (*menus, *more),
    )
