"""The board that the whole table sees. Nothing here may show a secret."""

from collections.abc import Sequence
from functools import partial

from bot.discord.reply import MESSAGE_ROOM, Button, Card, Reply, Tone, packed, reply, unlike
from bot.discord.text import escape, sentence, shorten
from bot.table import buttons
from bot.table.views import quick_actions, words
from bot.table.views.attack_buttons import settle_buttons, without_spent
from bot.table.views.board import go, party
from bot.table.views.board.roster import roster, state_word
from bot.table.views.story.party import spoils_words
from bot.table.views.words import STATUSES, names
from rules.core.grouping import grouped
from rules.core.values import replace
from rules.encounter import Encounter, campaign, order
from rules.encounter.combat import dying, habits, influences
from rules.encounter.events import Settings
from rules.encounter.quick_actions import DURING_A_CHARGE, QuickAction
from rules.encounter.state import (
    AT_BAY,
    HESITANT,
    STANDING,
    Blow,
    Combatant,
    Creature,
    Doubt,
    Status,
    is_alive,
)

_ROOM = 3400
NOTICE_ROOM = MESSAGE_ROOM - _ROOM - 200  # what the largest board, with its title, leaves
_REMINDER_ROOM = 300
_IN_FLIGHT = AT_BAY | {Status.FLEEING}


def title(state: Encounter) -> str:
    when = [f"day {state.siege_day:,}"] if state.units else []
    if state.between_fights:
        return " · ".join(["The party", *map(sentence, when)])
    when.append(words.turn(state.game, state.turn))
    when += [f"sortie {words.turn(state.game, state.sortie_turn)}"] if state.sortie_turn else []
    return " · ".join([escape(state.name), *map(sentence, when)])


def waiting_line(state: Encounter, blows: Sequence[Blow]) -> str:
    first = blows[0]
    roll = escape(first.attacker or "") if first.total is None else first.total
    target = escape(next(each.name for each in state.creatures if each.id == first.target))
    question = f"Does {roll} hit {target}?"
    if first.save:
        is_open = not state.private_rolls or not first.attacker
        question = (
            f"Does {target} save ({escape(first.save.named if is_open else first.save.name)})?"
        )
    elif first.doubt is Doubt.WEAPON:
        question = f"Is {escape(first.attack or '')} an ordinary weapon, against {target}?"
    return question + (f" {len(blows) - 1} more to settle" if blows[1:] else "")


def _awaited(state: Encounter) -> list[str]:
    """Name those who are awaited, and a whole side's units as one."""
    everyone = order.yet_to_act(state).values() if order.awaited(state) else ()
    awaited = [each for own in everyone for each in habits.left_to_act(state, own) or own]
    ids = {each.id for each in awaited}
    sides = grouped(filter(is_alive, state.units), lambda each: each.side)
    whole = [own for own in sides.values() if own[1:] and all(each.id in ids for each in own)]
    as_a_side = {each.id: each.side for own in whole for each in own}
    return list(dict.fromkeys(as_a_side.get(each.id, each.name) for each in awaited))


def board_card(state: Encounter) -> Card:
    awaited = shorten(names(_awaited(state)), _REMINDER_ROOM)
    below = f"\n⌛ Waiting for {awaited}" if awaited else ""
    if waiting := state.blows_seen(referee=False):
        below += f"\n❓ {waiting_line(state, waiting)}"
    body = (party.body if state.between_fights else roster)(
        state, _ROOM - len(below)
    ) or "Nobody is here yet. Referees use /add, and players press Join."
    return Card(
        f"📜 {title(state)}",
        body + below,
        Tone.QUIET,
        footer=sentence(words.settings(Settings.of(state))),
    )


def board_reply(
    encounter: str, state: Encounter, last_step: str, notice: Reply | None = None
) -> Reply:
    moment = order.moment(state)
    offered = [go.next_button(encounter, state)]
    if state.between_fights:
        offered = party.own_buttons(encounter, state)
    if any(each.stats.attacks for each in state.visible_to(None)):
        offered.append(Button("Act", buttons.Act(encounter).id, "primary"))
    if order.awaited(state) or any(map(dying.is_due, order.who_is_up(state))):
        offered.append(Button(go.done_label(state), buttons.Done(encounter, moment).id))
    offered += go.run_buttons(encounter, state) + party.shared_buttons(encounter, state)
    last_row = [
        Button("Join", buttons.Join(encounter).id),
        Button("Undo", buttons.Undo(encounter, last_step).id),
        Button("Referee", buttons.Panel(encounter).id),
    ]
    notice = notice or Reply(())
    if campaign.is_decided(state) and not state.between_fights:
        offered.append(Button("End fight", buttons.End(encounter).id))
    elif campaign.is_peaceful(state) and not state.between_fights:
        offered.append(Button("Explore", buttons.End(encounter).id))
        offered.append(Button("Paste a sheet", buttons.PasteSheet().id))
    settling = settle_buttons(encounter, state, state.blows_seen(referee=False)[:1], named=False)
    offered += unlike(settling, notice.buttons)  # its own Hit may be for another
    if any(each.on_sortie for each in state.units):
        offered.append(Button("End sortie", buttons.Next(encounter, moment, "sortie").id))
    for action in (QuickAction.TARGET, *DURING_A_CHARGE):
        offered += quick_actions.offer(encounter, action, state.units)
    unusual = [c for c in state.visible_to(None) if c.away or c.status in _IN_FLIGHT]
    for action in (QuickAction.CORNER, QuickAction.OPEN_WAY, QuickAction.BACK):
        offered += unlike(quick_actions.offer(encounter, action, unusual), notice.buttons)
    if any(each.commander for each in state.units):
        offered.append(Button("My units", buttons.OwnUnits(encounter).id))
    attacks, menus = go.usual(encounter, state)
    own = without_spent(state, notice.buttons)
    own += go.last_reactions(encounter, state, own)
    news = [each for each in notice.cards if each.moment in ("", moment)]
    return replace(
        notice,
        cards=(*news, board_card(state)),
        pings=notice.pings if news else (),
        buttons=packed([*offered, *attacks, *own], last_row, menus),
        menus=menus,
    )


def shrunk(state: Encounter, notice: Reply | None) -> Reply:
    """Return what is left of a board that is no longer the live one."""
    if notice is None:
        return reply(f"📜 {escape(state.name)}", tone=Tone.QUIET)
    return notice


def with_reminders(notice: Card, state: Encounter) -> Card:
    """Add who is fleeing, hesitating or desperate, and what spell goes on. The table forgets."""
    lines = [notice.body] if notice.body else []
    for status, (icon, word) in STATUSES.items():
        if status in HESITANT | _IN_FLIGHT:
            alike = (each for each in state.visible_to(None) if each.status is status)
            who = names(each.name for each in alike if influences.can_act(state.rules, each))
            moves = ", at full movement" if status is Status.FLEEING else ""
            if who:
                lines.append(f"{icon} **{sentence(word)}{moves}:** {shorten(who, _REMINDER_ROOM)}")
    if any(not each.player for each in order.who_is_up(state)):
        for caster, name in habits.areas_running(state):
            lines.append(f"🌀 **{escape(name)} goes on:** {escape(caster.name)} can use it again")
    return replace(notice, body="\n".join(lines))


def _last_word(state: Encounter, each: Combatant) -> str:
    if isinstance(each, Creature) and each.status in STANDING:
        return state_word(each) if campaign.stands(state.rules, each) else "helpless"
    return state_word(each)


def summary_card(state: Encounter) -> Card:
    """Say how an encounter ended, and what it was worth."""
    told, spoils = [], campaign.spoils(state)
    if spoils.xp:
        told.append(f"⭐ {spoils_words(spoils)}")
    everyone: list[Combatant] = [*state.visible_to(None), *state.units]
    for side, own in grouped(everyone, lambda each: each.side).items():
        told.append(f"**{escape(side)}**")
        for word, alike in grouped(own, partial(_last_word, state)).items():
            told.append(f"{sentence(word)}: {names(each.name for each in alike)}")
    ended = f"🏁 {escape(state.name)} ended in {words.turn(state.game, state.turn)}"
    footer = "/encounter start carries the party on. /encounter resume brings this one back"
    return Card(ended, "\n".join(told), Tone.QUIET, footer=footer)
