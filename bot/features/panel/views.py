"""The referee's private panel, and the private menus that ask "which one?"."""

from collections.abc import Collection, Sequence

from msgspec.structs import astuple

from bot.discord.reply import (
    LAST_ROW,
    MOST_CHOICES,
    PAGE,
    ROW,
    Button,
    Card,
    Choice,
    Menu,
    Reply,
    Tone,
    paged,
)
from bot.discord.text import escape, percent, shorten, unescape
from bot.features.panel import buttons
from bot.table.buttons import Act, AnswerCall, AskForecast, End, Panel, Run
from bot.table.views import attack_buttons, quick_actions
from bot.table.views.board import creatures, go, title, waiting_line
from bot.table.views.board.roster import score
from bot.table.views.board.units import unit_line
from bot.table.views.choices import with_other_pages
from bot.table.views.quick_actions import FORMS, LABELS
from bot.table.views.stats import stat_phrases
from bot.table.views.story.party import asked_words
from bot.table.views.supplies import uses_left
from bot.table.views.words import names, numbered, short_status
from rules.core.grouping import grouped
from rules.core.values import replace
from rules.encounter import Encounter, order, plans
from rules.encounter.actions import Order
from rules.encounter.combat import attackers, habits, tactics
from rules.encounter.party import calls
from rules.encounter.quick_actions import QuickAction, suited_to
from rules.encounter.state import IN_PLAY, Combatant, Creature, Go, Unit
from rules.morale import Conditions, stands
from rules.stats import StatBlock

_LINE_ROOM = 1000
_PLAN_ROOM = 1000
_NAMES_ROOM = 100
NOTHING = "-"  # in the menu of actions, where each name has a mark before it
_MOST_ACTIONS = 3 * ROW - 1  # End fight may need the last place


def _exact_line(combatant: Combatant, state: Encounter) -> str:
    lapsed = [f"✨ {escape(name)} ended" for name in combatant.lapsed]
    if isinstance(combatant, Unit):
        return shorten(" · ".join([unit_line(combatant, state, referee=True), *lapsed]), _LINE_ROOM)
    numbers = ["no hp" if combatant.hp is None else f"{combatant.hp}/{combatant.max_hp} hp"]
    numbers += stat_phrases(StatBlock(armor=combatant.stats.armor, ac=combatant.stats.ac)).values()
    rating = combatant.stats.morale
    if combatant.damage_this_turn and rating and rating.behavior:
        numbers.append(f"{combatant.damage_this_turn} damage this turn")
    if rating:
        holds = stands(rating, Conditions(state.method, (), combatant.passes))
        numbers.append(f"{rating}, holds {percent(holds)}")
    numbers += uses_left(state.rules, combatant) + lapsed
    numbers += ["🙈 hidden"] if combatant.hidden else []
    line = creatures.line([combatant], creatures.condition(state, combatant, numbers))
    if state.initiative and combatant.status in IN_PLAY:
        line = (
            f"{'▶️ ' * (combatant.go is Go.UP)}`{score(order.slot_of(state, combatant)):>2}` {line}"
        )
    return shorten(line, _LINE_ROOM)


def choices_of(
    combatants: Sequence[Combatant], selected: Collection[str] = ()
) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            each.name,
            each.id,
            f"{each.side} · {short_status(each.status)}"
            if isinstance(each, Creature)
            else each.side,
            each.id in selected,
        )
        for each in combatants
    )


def _in_order(state: Encounter) -> list[Combatant]:
    """Return everyone, the hidden too: those in play first, in the order that they act."""
    listed = list(state.creatures)
    if state.initiative:
        listed = [each for slot in order.slots(state, listed).values() for each in slot]
    return [*sorted(listed, key=lambda each: each.status not in IN_PLAY), *state.units]


def _actions(
    encounter: str, page: int, chosen: Sequence[Combatant]
) -> tuple[list[Button], list[Menu]]:
    """Offer what suits the selection: as buttons, and in a menu if those would not all fit."""
    suited = {action for each in chosen for action in suited_to(each)}
    suited.discard(QuickAction.FIGHT_ON)  # it answers a cornering, and is offered under one
    tapped, menus = [action for action in LABELS if action in suited], []
    if len(tapped) > _MOST_ACTIONS:
        # No menu opens a form: Discord never says that one was dismissed, so the choice would stay.
        choices = tuple(Choice(LABELS[each], each) for each in tapped if each not in FORMS)
        menus = [Menu(buttons.PanelMenu(encounter, page).id, "More to do…", choices)]
        tapped = [each for each in tapped if each in FORMS]
    offered = [
        Button(
            LABELS[action],
            buttons.PanelAction(encounter, action, page).id,
            "primary",
            1 + len(menus) + index // ROW,
        )
        for index, action in enumerate(tapped)
    ]
    return offered, menus


def _plan_lines(state: Encounter, orders: Sequence[Order]) -> str:
    creatures, lines = {each.id: each for each in state.creatures}, []
    for (using, targets), alike in grouped(orders, lambda each: (each.using, each.targets)).items():
        who = numbered(creatures[each.attacker].name for each in alike)
        whom = names(creatures[id].name for id in targets if id in creatures)
        lines.append(f"{who}: {escape(using)} → {whom}" if using else f"{who}: nothing")
    acting = [creatures[each.attacker] for each in orders]
    if legends := dict.fromkeys(each.kind for each in acting if tactics.is_legendary(each)):
        lines.append(f"📖 *Legendary actions are yours to take, from Act: {names(legends)}*")
    if noted := dict.fromkeys(each.kind for each in acting if each.stats.rules_to_run):
        lines.append(f"📖 *Act has more for you to run: {names(noted)}*")
    return shorten("\n".join(lines), _PLAN_ROOM)


def _pending(encounter: str, state: Encounter) -> tuple[list[Card], list[Button]]:
    """Return all that waits for the referee: Run's plan, blows, revisions and the dying."""
    cards, offered = [], go.run_buttons(encounter, state)
    if offered:
        plan = _plan_lines(state, tactics.plan(state))
        then = _plan_lines(state, plans.later_orders(state))
        if plan and then:
            plan += f"\n*Then, as things stand now:*\n{then}\n*Plan runs one go at a time.*"
        cards.append(Card("▶️ Run will play", plan or then, Tone.QUIET))
    offered += [go.auto_run_button(encounter, state)] * state.auto_run
    lines = [f"❓ {waiting_line(state, state.waiting)}"] if state.waiting else []
    offered += attack_buttons.settle_buttons(encounter, state, state.waiting[:1], named=True)
    offered += attack_buttons.revise_buttons(
        encounter, state, state.hits[::-1], referee=True, on_panel=True
    )
    for call in state.calls:
        if awaited := calls.awaited(state, call):
            who = shorten(names(each.name for each in awaited), _NAMES_ROOM)
            lines.append(f"🎯 {asked_words(call.asked)}: {who}")
            label = f"Roll {unescape(asked_words(call.asked))}"
            offered.append(Button(label, AnswerCall(encounter, call.id, for_everyone=True).id))
    if due := [each for each in state.creatures if each.test_due]:
        lines.append(f"🎲 Morale is due: {shorten(names(c.name for c in due), _NAMES_ROOM)}")
        offered += quick_actions.offer(encounter, QuickAction.TEST, due)
    fallen = [c for c in state.creatures if c.is_character and c.dying and not c.dying.stable]
    if fallen:
        lines.append(f"🩸 Dying: {shorten(names(each.name for each in fallen), _NAMES_ROOM)}")
        offered += quick_actions.offer(encounter, QuickAction.STABILIZE, fallen)
    if lines:
        cards.append(Card("⌛ Waiting", "\n".join(lines), Tone.UNEASY))
    return cards, [replace(b, row=1 + n // ROW) for n, b in enumerate(offered[:_MOST_ACTIONS])]


def panel_reply(
    encounter: str, state: Encounter, last_step: str, page: int, selected: Collection[str] = ()
) -> Reply:
    everyone = _in_order(state)
    page = min(page, max(0, len(everyone) - 1) // PAGE)
    shown, turners, where = paged(everyone, page, lambda to: Panel(encounter, str(to)))
    offered, menus = _actions(encounter, page, [each for each in everyone if each.id in selected])
    cards, pending = _pending(encounter, state)
    if shown:
        selection = buttons.PanelSelection(encounter, page).id
        choices = with_other_pages(choices_of(shown, selected), everyone, selected)
        menus.insert(0, Menu(selection, "Choose who…", choices, several=True))
    last_row = [
        Button(
            go.next_label(state),
            buttons.PanelNext(encounter, order.moment(state), page=page).id,
            row=4,
        ),
        Button("Act", Act(encounter).id, row=4),
        Button("Undo", buttons.PanelUndo(encounter, last_step, page).id, row=4),
        # Turning the page refreshes it too.
        *(turners or [Button("Refresh", Panel(encounter, str(page)).id, row=4)]),
    ]
    if not state.between_fights:
        last_row.append(Button("End fight", End(encounter).id, row=4 if len(last_row) < ROW else 3))
    has_room = sum(each.row == 3 for each in (*pending, *last_row)) < ROW
    if not offered and has_room and any(each.stats.attacks for each in state.creatures):
        last_row.append(Button("Forecast", AskForecast(encounter).id, row=3))
    body = "\n".join(_exact_line(each, state) for each in shown) or "Use /add to begin."
    card = Card(f"👑 {title(state)}", body, Tone.QUIET, footer=where)
    return Reply((card, *cards), (*(offered or pending), *last_row), tuple(menus))


def plan_reply(
    at: buttons.Plan, state: Encounter, orders: Sequence[Order], selected: Collection[str] = ()
) -> Reply:
    """Show what Run will do, with menus that change it for whoever is chosen."""
    planned, fields = {each.attacker for each in orders}, astuple(at)
    acting = [each for each in state.creatures if each.id in planned]
    chosen = [each for each in acting if each.id in selected or not acting[1:]]
    shown, turners, where = paged(acting, at.page, lambda to: replace(at, page=to))
    who = with_other_pages(choices_of(shown, selected), acting, selected)
    menus = [Menu(buttons.PlanWho(*fields).id, "Change it for…", who, several=True)]
    menus = menus if acting[1:] else []
    if chosen:
        ready = [
            Choice(name, "=" + name)
            for name in chosen[0].stats.repertoire.choices
            if all(name in c.stats.repertoire.choices for c in chosen)
            and not any(habits.is_spent(each, name) for each in chosen)
        ]
        ready.append(Choice("Nothing", NOTHING))
        menus.append(Menu(buttons.PlanUsing(*fields).id, "Another action…", tuple(ready)))
        seen = attackers.likely_targets(state, None, chosen)[:MOST_CHOICES]
        if targets := choices_of(seen):
            menus.append(Menu(buttons.PlanTargets(*fields).id, "Other targets…", targets, True))
    run = Button("Run", Run(at.encounter, at.moment, at.changes).id, "danger", LAST_ROW)
    card = Card("▶️ Run will play", _plan_lines(state, orders), Tone.QUIET, footer=where)
    return Reply((card,), (run, *turners), tuple(menus))


def which_reply(at: buttons.WhichPage, combatants: Sequence[Combatant]) -> Reply:
    """Ask which of several an action is for."""
    shown, turners, where = paged(combatants, at.page, lambda to: replace(at, page=to))
    several = at.action is not QuickAction.TARGET
    chosen = buttons.WhichChosen(at.encounter, at.action, at.scope)
    menu = Menu(chosen.id, "Choose…", choices_of(shown), several)
    everyone = Button(f"All {len(combatants)}", replace(chosen, everyone="all").id)
    card = Card(f"{LABELS[at.action]}: which?", tone=Tone.QUIET, footer=where)
    return Reply((card,), (everyone, *turners) if several else turners, (menu,))


def prey_reply(encounter: str, hunter: Unit, edible: Sequence[Unit], page: int) -> Reply:
    """Ask which edible unit an uncontrolled unit charges."""
    away = hunter.distance_to
    shown, turners, where = paged(
        edible, page, lambda to: buttons.PreyPage(encounter, hunter.id, to)
    )
    choices = tuple(
        Choice(
            unit.name,
            unit.id,
            unit.side + ("" if (far := away(unit)) is None else f" · {round(far, 1):g} away"),
        )
        for unit in shown
    )
    title = f"🎯 A target for {escape(hunter.name)}"
    card = Card(title, "The nearest edible unit, friend or foe.", Tone.QUIET, footer=where)
    return Reply(
        (card,), turners, (Menu(buttons.PreyChosen(encounter, hunter.id).id, "Choose…", choices),)
    )
