"""A whole go as one step: an attack that ends it, a late word on that, or Run."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import listing
from rules.core.values import replace
from rules.encounter import actions, moments, order, plans, rights, turns, unattended
from rules.encounter.actions import Order
from rules.encounter.combat import attackers, attacks, habits, influences, revisions, tactics
from rules.encounter.combat.attacks import Volley
from rules.encounter.draft import Draft
from rules.encounter.events import (
    AttackOrdered,
    FinishedActing,
    HeldBack,
    Hindrance,
    Note,
    SlotBegan,
    who,
)
from rules.encounter.state import HESITANT, STANDING, Creature, Status
from rules.games import Game
from rules.stats import MELEE, Situation, Verb
from rules.stats.conditions import FRIGHTENED, effect_key

_AS_IS_LIKELY = Situation()
_Melee = defaultdict[str, dict[str, str]]  # for each side, the target that each is on


def attack(draft: Draft, action: actions.Attack) -> None:
    if action.ends_go is None:
        attacks.attack(draft, action)
        _note_who_acted(draft)
        return
    order.require_moment(draft.state, action.ends_go)
    is_a_player = action.by in order.players_up(draft.state)
    attacks.attack(draft, action)
    moments.aftermath(draft)
    if not is_a_player:
        turns.advance_play(draft, actions.Next(by=action.by))
    elif not _leaves_another_to_act(draft):
        # A player may be a referee too, and must not end the go for others.
        turns.finish_acting(draft, actions.Done(by=action.by))


def _leaves_another_to_act(draft: Draft) -> bool:
    """Of a player's several characters, it is the last to act who ends their go."""
    own = order.players_up(draft.finish()).get(draft.user, [])
    if not own[1:]:
        return False
    ordered = next(each for each in draft.events if isinstance(each, AttackOrdered))
    draft.count_as_acted({each.id for each in own if each.id in ordered.attackers})
    return any(isinstance(each, Creature) for each in habits.left_to_act(draft.finish(), own))


def _note_who_acted(draft: Draft) -> None:
    """Run then passes over them, and the last of a player's characters can end their go."""
    state, creatures, up = draft.state, draft.creatures, draft.who_is_up()
    ordered = next(each for each in draft.events if isinstance(each, AttackOrdered))
    party = state.party_sides
    # Rage, or a word of healing, may leave it its attack.
    aimed_at = {creatures[id].side in party for id in ordered.targets}
    acted = {
        each.id
        for each in up
        if each.id in ordered.attackers and _takes_its_go(draft.game, each, ordered)
        if aimed_at - {each.side in party} or not party
    }
    if acted and not state.between_fights:
        draft.count_as_acted(acted)


def _takes_its_go(game: Game, creature: Creature, ordered: AttackOrdered) -> bool:
    """A mark or a legendary action does not, nor a monster's roar, which comes with attacks."""
    for blow in attackers.choice_of(creature, ordered.using)[1]:
        does = (clause for each in blow.effects for clause in influences.clauses_of(game, each))
        is_a_mark = not blow.harms and any(each.verb is Verb.MARKED for each in does)
        frightens = {effect_key(each.name) for each in blow.effects} == {FRIGHTENED}
        is_a_roar = frightens and not (blow.damage or blow.is_spell or creature.player)
        if not is_a_mark and not is_a_roar:
            return not tactics.is_for_others_goes(creature, blow)
    return False


def revise(draft: Draft, action: actions.Revise) -> None:
    """What is added to a hit comes before what its target has regenerated since."""
    hit = next((h for h in draft.state.hits if h.blow.id == action.hit and h.regained), None)
    if not hit:
        revisions.revise(draft, action)
        return
    target = draft.creatures[hit.blow.target]
    draft.put(replace(target, hp=max(0, (target.hp or 0) - hit.regained)))
    revisions.revise(draft, action)
    moments.aftermath(draft)
    if draft.now(target).status is not Status.KILLED:
        moments.regenerate(draft, draft.now(target))


def run(draft: Draft, action: actions.Run) -> None:
    if action.ids and not action.onward and not action.orders:
        own = (each for each in draft.state.creatures if each.id in action.ids)
        rights.require_owner(draft.state, action.by, own)
    else:
        draft.require_referee()
    order.require_moment(draft.state, action.moment)
    state, planned = draft.state, []
    if action.onward:
        planned = plans.following(state, standing_in=True) if action.ids else plans.onward(state)
    if action.onward and plans.next_to_run(state) and not plans.left_to_run(state):
        turns.move_on(draft)
    else:
        _run_one_go(draft, action)
    _run_on(draft, action.key, planned, state.turn, state.hit_ids)


def play_on(draft: Draft, action: actions.PlayOn) -> None:
    order.require_moment(state := draft.state, action.moment)
    if not unattended.can_play(state, action.seen):
        return
    if away := unattended.away_and_awaited(state):
        _run_one_go(draft, actions.Run(action.key, ids=tuple(c.id for c in away), by=action.by))
    elif tactics.played(state, None):
        _run_one_go(draft, actions.Run(action.key, by=action.by))
        _run_on(draft, action.key, plans.following(state), state.turn, action.seen)
    else:
        turns.move_on(draft)


def _run_on(
    draft: Draft, key: str, planned: list[Creature], turn: int, seen: Collection[str]
) -> None:
    while planned and (state := draft.finish()).turn == turn and plans.needs_no_word(state, seen):
        up = {each.id for each in order.who_is_up(state)}
        if not up or not up <= {each.id for each in planned}:
            break
        draft.state, planned = state, [each for each in planned if each.id not in up]
        draft.events[:] = [each for each in draft.events if not isinstance(each, SlotBegan)]
        _run_one_go(draft, actions.Run(f"{key}{len(planned)}", by=draft.user))


def _run_one_go(draft: Draft, action: actions.Run) -> None:
    state = draft.state
    if not (acting := tactics.played(state, action.ids)):
        raise RuleError("Nobody is up for you to run. Press Next to move play on.")
    if struck := [c.name for c in acting if any(blow.target == c.id for blow in state.waiting)]:
        raise RuleError(
            f"A blow on {listing(struck)} still waits, and may change what it can do. "
            "Press Referee to settle it, and then Run."
        )
    changed = {each.attacker: each for each in action.orders}
    orders = [
        changed.get(each.attacker)
        or (plans.as_usual(state, each) if draft.creatures[each.attacker].player else each)
        for each in tactics.plan(state, action.ids)
        if each.attacker not in state.acted
    ]
    tactician = tactics.Tactician(draft.game, state.party_sides)
    for each in orders:
        if not each.using and each.attacker not in changed:
            _tell_if_stuck(draft, draft.creatures[each.attacker], tactician)
    carry_out(draft, action.key, orders, tactician, changed)
    # Others who share the go keep it.
    ids = {each.id for each in acting}
    played = [user for user, own in order.players_up(state).items() if ids >= {c.id for c in own}]
    awaited = set(order.players_up(state)) - {*played, *draft.state.done}
    still_to_run = action.ids is not None and bool(tactics.played(state, None))
    if not awaited and not still_to_run:
        turns.move_on(draft)
    elif played:
        draft.state = replace(draft.state, done=tuple(dict.fromkeys((*draft.state.done, *played))))
        draft.tell(FinishedActing(tuple(map(who, acting)), everyone=not awaited))
    else:
        draft.state = replace(draft.state, has_run=True)


def _tell_if_stuck(draft: Draft, creature: Creature, tactician: tactics.Tactician) -> None:
    """A toad that holds one who has fallen can bite no other, and must not seem forgotten."""
    is_able = creature.status is Status.FIGHTING and influences.can_act(draft.game, creature)
    if is_able and creature.stats.attacks and tactician.foes_of(creature.side, draft.creatures):
        draft.note(Note.NOTHING_TO_RUN, creature)


def carry_out(
    draft: Draft,
    key: str,
    orders: Sequence[Order],
    tactician: tactics.Tactician,
    by_the_referee: Collection[str] = (),
) -> None:
    """Do as the orders say. One whose target has fallen meanwhile turns to another foe."""
    creatures, ready = draft.creatures, []
    for each in orders:
        creature = creatures[each.attacker]
        blows = creature.stats.repertoire.choices.get(each.using)
        targets = [creatures[id] for id in each.targets if id in creatures]
        if blows and targets:
            ready.append((creature, each.using, blows, targets))
        elif creature.status in HESITANT:
            why = Hindrance.STATUS
            draft.tell(HeldBack(who(creature), why, creature.status, secret=creature.hidden))
    if (count := sum([b.blows for _, _, blows, _ in ready for b in blows])) > limits.RUN_BLOWS:
        raise RuleError(f"Run makes at most {limits.RUN_BLOWS} blows. Use /attack for some first.")
    volley = Volley(draft, key, _AS_IS_LIKELY, count)
    foes: dict[str, list[Creature]] = {}
    melee: _Melee | None = None
    beset = Counter([targets[0].id for *_, targets in ready])
    for creature, name, blows, targets in ready:
        if held := attackers.hindrance(draft.game, creatures[creature.id], blows):
            draft.tell(held)
            continue
        in_line = targets
        first, has_more = creatures[targets[0].id], blows[1:] or blows[0].blows > 1
        if blows[-1].harms and (has_more or first.status is not Status.FIGHTING or first.effects):
            if creature.side not in foes:
                foes[creature.side] = tactician.foes_of(creature.side, creatures)
            in_line = targets + sorted(foes[creature.side], key=lambda each: beset[each.id])
        may_turn = creature.id not in by_the_referee
        flanked = None
        if Verb.IF_ALLY in influences.of(draft.game, creature):
            melee = melee or _in_melee(draft, orders)
            flanked = {on for id, on in melee[creature.side].items() if id != creature.id}
        volley.make(creature, name, blows, in_line, targets, flanked, leaves_the_helpless=may_turn)
        if (last := creatures[creature.id].last) and last.targets[:1] != (first.id,):
            beset.update(last.targets[:1])
            if melee and last.targets and creature.id in melee[creature.side]:
                melee[creature.side][creature.id] = last.targets[0]
    volley.finish()
    moments.aftermath(draft)


def _in_melee(draft: Draft, orders: Sequence[Order]) -> _Melee:
    """Return who is on whom: by this go's orders, or else by their last."""
    ordered = {each.attacker: each for each in orders}
    on: _Melee = defaultdict(dict)
    for each in draft.creatures.values():
        if (aim := ordered.get(each.id) or each.last) and each.status in STANDING:
            blows = each.stats.repertoire.choices.get(aim.using, ())
            is_close = any(blow.rolls_to_hit and blow.reach == MELEE for blow in blows)
            is_able = not each.hidden and influences.can_act(draft.game, each)
            if is_close and is_able and aim.targets:
                on[each.side][each.id] = aim.targets[0]
    return on
