"""Effects beginning and ending, on creatures and units alike.

With initiative on, an effect of N turns ends when play has come round N times to the slot in
which it began. Otherwise it ends with the Nth turn, counting the present one. One who concentrates
bears a focus, named for the spell, which lasts just as long as any effect that it holds.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import pick
from rules.core.values import replace
from rules.dice import Amount
from rules.encounter import order, rights
from rules.encounter.actions import EndEffect, SetEffect
from rules.encounter.combat import influences, slots, ties
from rules.encounter.draft import Draft
from rules.encounter.events import EffectBegan, HpSet, Note, Noted, who
from rules.encounter.state import (
    FALLEN,
    Combatant,
    Creature,
    Go,
    Ongoing,
    Status,
    Unit,
    is_alive,
    is_hidden,
)
from rules.stats import (
    Action,
    Clause,
    Effect,
    End,
    Until,
    Verb,
    effect_key,
    family,
    known_effects,
    sorts,
)
from rules.stats.conditions import EXHAUSTION, level_of
from rules.stats.notes import Limit

# These are in an effect's nature, and stay though it is given another length.
_NATURAL_ENDS = (End.DAMAGED, End.USED, End.RELEASED, End.OUT)
_FLEES = Clause(Verb.FLEES)
_ENDS_BY_SOURCE = (End.CONCENTRATION, End.RELEASED)
_CLAUSES_BY_SOURCE = (Verb.MARKED, Verb.SPARES_SOURCE)


def _targets(draft: Draft, action: SetEffect | EndEffect) -> list[Combatant]:
    found = draft.find_any(action.targets)
    units = [each for each in found if isinstance(each, Unit)]
    rights.require_commander(draft.state, action.by, units)
    if len(units) < len(found):
        rights.require_player(draft.state, action.by)
    return draft.living(found)


def set_effect(draft: Draft, action: SetEffect) -> None:
    targets = _targets(draft, action)
    if action.hidden:
        draft.require_referee()
    source, until = _likely_source(draft), action.effect.until
    holds = until is not None and End.CONCENTRATION in until.moments
    if holds and not source:
        raise RuleError(
            "I can't tell who concentrates. Give them the spell as an action, as in: "
            "Bless, auto, Bless for 1 minute, concentration"
        )
    if holds and source:
        drop_focus(draft, source.id)
    timed = with_its_end(draft, action.effect)
    for target in targets:
        begin(draft, target, timed, source, hidden=action.hidden, by_hand=True)


def _likely_source(draft: Draft) -> Creature | None:
    """Return a player's one character, or for a referee the one creature that is up."""
    state = draft.state
    own = [c for c in state.creatures if c.player == draft.user and is_alive(c)]
    if draft.by_referee and state.initiative:
        own = order.who_is_up(state)
    return own[0] if len(own) == 1 and influences.can_act(draft.game, own[0]) else None


def end_effect(draft: Draft, action: EndEffect) -> None:
    targets = _targets(draft, action)
    seen = {each.id: each.effects_seen(referee=draft.by_referee) for each in targets}
    names = {effect_key(each.name): each.name for effects in seen.values() for each in effects}
    key = effect_key(action.name)
    if key not in names:
        key = effect_key(pick(action.name, {name: name for name in names.values()}, "effect"))
    for target in targets:
        meant = [each for each in seen[target.id] if effect_key(each.name) == key]
        end(draft, target.id, meant.__contains__)


def with_its_end(draft: Draft, effect: Effect, *, concentration: bool = False) -> Effect:
    """Give an effect the game's usual end if it has none, and roll for how long it lasts."""
    known = known_effects(draft.game).get(effect_key(effect.name))
    usual = known.until if known and known.until and not effect.does else Until()
    until = effect.until or usual
    moments = (*until.moments, *(each for each in usual.moments if each in _NATURAL_ENDS))
    moments += (End.CONCENTRATION,) * concentration
    if time := until.time:
        count = max(1, time.amount.total(draft.roller))
        time = replace(time, amount=Amount(bonus=count))
    return replace(effect, until=Until(time, until.save, tuple(dict.fromkeys(moments))))


def _now(draft: Draft, id: str) -> Combatant:
    return draft.creatures.get(id) or draft.units[id]


def _put(draft: Draft, bearer: Combatant, effects: Iterable[Ongoing]) -> None:
    if isinstance(bearer, Creature):
        draft.befall(replace(bearer, effects=tuple(effects)))
    else:
        draft.put(replace(bearer, effects=tuple(effects)))


def _immunities(draft: Draft, target: Creature) -> set[str]:
    own = influences.resistances(target, influences.of(draft.game, target))
    return {each.condition for each in own if each.condition}


def _is_spared(draft: Draft, target: Combatant, limit: Limit) -> bool | None:
    """None leaves it to the referee. A character is a humanoid, unless a note says otherwise."""
    if not isinstance(target, Creature):
        return None
    sort = target.sheet.sort | _immunities(draft, target)
    if target.is_character and sort.isdisjoint(sorts.TYPES):
        sort.update(sorts.A_CHARACTER)
    return sorts.is_among(sort, limit.spares)


def is_immune(draft: Draft, target: Combatant, name: str, limit: Limit | None = None) -> bool:
    if limit and _is_spared(draft, target, limit):
        return True
    return isinstance(target, Creature) and family(name) in _immunities(draft, target)


def begin(
    draft: Draft,
    target: Combatant,
    effect: Effect,
    source: Creature | None,
    *,
    hidden: bool = False,
    by_hand: bool = False,
    spell: str | None = None,
) -> None:
    """Put on an effect that has been through `with_its_end`. `spell` is the action that made it."""
    target, state, until = _now(draft, target.id), draft.state, effect.until or Until()
    if effect_key(effect.name) == EXHAUSTION and "1" not in effect.name:
        effect = _one_level_more(draft, target, effect, hidden=hidden)
    secret, does = is_hidden(target) or hidden, influences.clauses_of(draft.game, effect)
    by_monster = source is not None and not source.is_character and not by_hand
    limit = source.stats.limit_on(spell or "", effect.name) if source and not by_hand else None
    is_spared = _is_spared(draft, target, limit) if limit else False
    if (is_proof := is_immune(draft, target, effect.name)) or is_spared:
        note = Note.IMMUNE if is_proof else Note.NOT_ITS_SORT
        draft.tell(Noted(note, who(target), effect.name, secret=secret))
        return
    if _FLEES in does and _flees_by_itself(draft, target):  # and will go on when this has ended
        if not (does := tuple(each for each in does if each != _FLEES)):
            draft.tell(Noted(Note.UNAFFECTED, who(target), secret=secret))
            return
        effect = replace(effect, does=does)
    verbs, holds = {each.verb for each in does}, End.CONCENTRATION in until.moments
    matters = verbs.intersection(_CLAUSES_BY_SOURCE) or End.RELEASED in until.moments
    giver, can_hold = source, source and influences.can_act(draft.game, draft.now(source))
    if source and not holds and not (matters and source.id != target.id):
        source = None
    source = draft.now(source) if source and can_hold else None
    spell, focus = spell or effect.name, source and focus_of(source)
    if holds and (not source or (focus and focus.name != spell)):
        return  # its caster let go while it waited
    if giver and not by_hand and End.RELEASED in until.moments and not can_hold:
        return
    moments = tuple(each for each in until.moments if source or each not in _ENDS_BY_SOURCE)
    turns = until.time.amount.bonus * until.time.rounds_each(draft.game) if until.time else None
    ongoing = Ongoing(
        effect.name,
        hidden=hidden,
        does=effect.does,
        save=until.save,
        moments=moments,
        source=source.id if source else None,
    )
    if End.END_OF_SOURCES_GO in moments:
        ongoing = _through_next_go(draft, ongoing, giver)
    elif turns:
        ongoing = _lasting(draft, ongoing, turns)
    if holds and source and focus and focus.ends:  # a mark moves on
        ongoing, turns = _timed_as(ongoing, focus), order.turns_left(state, focus)
        _time_focus(draft, source, Ongoing(spell))
    if not by_hand and any(_outlasts(each, ongoing) for each in target.effects):
        return
    if isinstance(target, Unit):
        does = tuple(each for each in does if each.verb is Verb.MORALE)
    draft.tell(
        EffectBegan(
            who(target),
            effect.name,
            turns,
            state.game,
            does,
            until.save,
            moments,
            source.name if source and not source.hidden else "",
            by_monster,
            secret=secret,
        )
    )
    if not source and verbs.intersection(_CLAUSES_BY_SOURCE):
        draft.tell(Noted(Note.NO_SOURCE, who(target), effect.name, secret=secret))
    for clause in influences.idle(target, effect.does) if isinstance(target, Creature) else ():
        draft.tell(Noted(Note.ONLY_A_REMINDER, who(target), f"“{clause}”", secret=secret))
    if limit and is_spared is None and _likeness(ongoing) not in map(_likeness, target.effects):
        note = Note.MAY_BE_SPARED if by_monster else Note.OWN_LIMIT
        draft.tell(Noted(note, who(target), limit.words, secret=secret))
    if Verb.NO_ACTIONS in verbs and isinstance(target, Creature) and not hidden:
        target = ties.leave_a_blow(draft, target)
    _add(draft, target, ongoing)
    if holds and source:
        focus_on(draft, source.id, spell, hidden=hidden)
    if Verb.HALF_HP in verbs and (creature := draft.creatures.get(target.id)) and creature.hp:
        _halve(draft, creature, secret=secret or not creature.is_character)


def _flees_by_itself(draft: Draft, target: Combatant) -> bool:
    is_fleeing = isinstance(target, Creature) and target.status is Status.FLEEING
    return is_fleeing and not any(influences.routs(draft.game, each) for each in target.effects)


def _lasting(draft: Draft, effect: Ongoing, turns: int) -> Ongoing:
    state = draft.state
    up = draft.who_is_up() if state.by_sides else []
    slot = None if state.by_sides else state.up
    return replace(effect, ends=state.turn + turns, slot=slot, side=up[0].side if up else None)


def _through_next_go(draft: Draft, effect: Ongoing, giver: Creature | None) -> Ongoing:
    """It is tied to the giver's slot, so that it ends though they have fallen by then."""
    state = draft.state
    if not giver or not state.up:
        return _lasting(draft, effect, 1 if state.up else 2)
    ends = state.turn + (draft.now(giver).go is not Go.WAITING)
    if state.by_sides:
        return replace(effect, ends=ends, side=giver.side)
    return replace(effect, ends=ends, slot=giver.slot)


def _one_level_more(draft: Draft, target: Combatant, effect: Effect, *, hidden: bool) -> Effect:
    own = (e for e in target.effects if family(e.name) == EXHAUSTION and e.hidden == hidden)
    more = f"Exhaustion {max((level_of(each.name) for each in own), default=0) + 1}"
    is_known = effect_key(more) != EXHAUSTION and effect_key(more) in known_effects(draft.game)
    return replace(effect, name=more) if is_known and not effect.does else effect


def _halve(draft: Draft, creature: Creature, *, secret: bool) -> None:
    if (creature.hp or 0) > (most := influences.most_hp(draft.game, creature) or 0):
        draft.put(replace(creature, hp=most))
        draft.tell(HpSet(who(creature), most, creature.max_hp or 0, secret=secret))


def _likeness(effect: Ongoing) -> object:
    """A new effect replaces its like. Hidden ones are apart, so that none is given away."""
    return family(effect.name), effect.hidden, effect.source, effect.is_focus


def _outlasts(old: Ongoing, new: Ongoing) -> bool:
    """A second paralysis must not cut the first short."""
    is_longer = old.ends and new.ends and old.ends > new.ends and not old.save
    if not (old.ends or old.save or old.moments) and (new.ends or new.save):
        is_longer = effect_key(old.name) == effect_key(new.name)  # it has no end
    return bool(is_longer) and _likeness(old) == _likeness(new) and old.does == new.does


def _unlike(bearer: Combatant, effect: Ongoing) -> list[Ongoing]:
    likeness = _likeness(effect)
    return [e for e in bearer.effects if e.hidden != effect.hidden or _likeness(e) != likeness]


def _has_room(effects: Iterable[Ongoing], new: Ongoing) -> bool:
    return sum(each.hidden == new.hidden for each in effects) < limits.EFFECTS


def _add(draft: Draft, target: Combatant, new: Ongoing) -> None:
    if new in target.effects:
        return
    if not _has_room(others := _unlike(target, new), new):
        raise RuleError(
            f"{target.name} has {limits.EFFECTS} effects, which is the most. "
            "End one with /effect remove:True."
        )
    if len(others) < len(target.effects):
        draft.ended += [(target.id, each) for each in target.effects if each not in others]
    draft.began.append((target.id, new))
    _put(draft, target, (*others, new))


def take_back(
    draft: Draft, began: Sequence[tuple[str, Ongoing]], ended: Sequence[tuple[str, Ongoing]]
) -> list[str]:
    """Undo what a blow did to effects, and return the names in sight of those that are back.

    A focus stays, since it may hold others: see `drop_idle_focus`.
    """
    creatures, names = draft.creatures, []
    for id, effect in began:
        if id in creatures and not effect.is_focus:
            draft.put(replace(creatures[id], effects=tuple(_unlike(creatures[id], effect))))
    ended = [each for each in ended if each[0] in creatures and each not in began]
    busy = [id for id, effect in ended if effect.is_focus and focus_of(creatures[id])]
    for id, effect in ended:
        own = creatures[id].effects
        is_let_go = id in busy if effect.is_focus else any(_is_held_by(effect, b) for b in busy)
        if (
            not is_let_go
            and _has_room(own, effect)
            and _likeness(effect) not in map(_likeness, own)
        ):
            draft.put(replace(creatures[id], effects=(*own, effect)))
            names += [] if effect.hidden or creatures[id].hidden else [effect.name]
    return names


def focus_of(creature: Creature) -> Ongoing | None:
    return next((each for each in creature.effects if each.is_focus), None)


def focus_on(draft: Draft, id: str, spell: str, *, hidden: bool = False) -> None:
    if not focus_of(caster := draft.creatures[id]):
        _add(draft, caster, Ongoing(spell, hidden=hidden, is_focus=True))
        draft.tell(Noted(Note.CONCENTRATING, who(caster), spell, secret=caster.hidden or hidden))


def set_running(draft: Draft, id: str, action: Action) -> None:
    """Begin an action that needs concentration, or that lasts."""
    if action.concentration:
        drop_focus(draft, id)
    if time := action.lasts:
        user, turns = draft.creatures[id], max(1, time.amount.total(draft.roller))
        turns *= time.rounds_each(draft.game)
        mark = Ongoing(action.name, is_focus=action.concentration, paid_slot=slots.level_of(action))
        _add(draft, user, _lasting(draft, mark, turns))
        draft.note(Note.LASTS, user, action.name)


def _timed_as(effect: Ongoing, other: Ongoing) -> Ongoing:
    return replace(effect, ends=other.ends, slot=other.slot, side=other.side)


def _time_focus(draft: Draft, caster: Creature, other: Ongoing) -> None:
    _put(draft, caster, (_timed_as(e, other) if e.is_focus else e for e in caster.effects))


def drop_focus(draft: Draft, id: str) -> None:
    end(draft, id, lambda each: each.is_focus)


def _is_held_by(effect: Ongoing, id: str) -> bool:
    return effect.source == id and End.CONCENTRATION in effect.moments


def end(draft: Draft, id: str, is_over: Callable[[Ongoing], bool]) -> None:
    """End some of a bearer's effects, with all that depends on them."""
    bearer = _now(draft, id)
    if not (ended := list(filter(is_over, bearer.effects))):
        return
    _put(draft, bearer, (each for each in bearer.effects if each not in ended))
    draft.ended += [(id, each) for each in ended]
    # The board shows none on the dead, but a party must learn that its torch is out.
    for effect in ended if is_alive(bearer) or getattr(bearer, "is_character", False) else ():
        _tell_ended(draft, _now(draft, id), effect)
    for effect in ended:
        if effect.is_focus:
            end_everywhere(draft, lambda each: _is_held_by(each, id))
        else:
            drop_idle_focus(draft, effect, by_death=not is_alive(bearer))
        does = influences.clauses_of(draft.game, effect)
        if id in draft.creatures and any(each.verb is Verb.LIES for each in does):
            leave_prone(draft, draft.creatures[id], hidden=effect.hidden)


def leave_prone(draft: Draft, woken: Creature, *, hidden: bool = False) -> None:
    """One who wakes can stand only on their go."""
    has_to_wait = draft.state.initiative and not draft.state.between_fights
    lies = any(effect_key(each.name) == "prone" and each.hidden == hidden for each in woken.effects)
    if has_to_wait and woken.go is not Go.UP and woken.status not in FALLEN and not lies:
        begin(draft, woken, with_its_end(draft, Effect("prone")), None, hidden=hidden)


def drop_idle_focus(draft: Draft, gone: Ongoing, *, by_death: bool = False) -> None:
    """End the concentration that held this effect, unless it holds another."""
    if (source := gone.source) and source in draft.creatures and _is_held_by(gone, source):
        left = (each for other in draft.combatants() for each in other.effects)
        if any(_is_held_by(each, source) for each in left):
            return
        if by_death and any(c.verb is Verb.MARKED for c in influences.clauses_of(draft.game, gone)):
            # A mark outlasts its bearer, for the time that it had left. See `supplies.price`.
            _time_focus(draft, draft.creatures[source], gone)
        else:
            drop_focus(draft, source)


def _tell_ended(draft: Draft, bearer: Combatant, effect: Ongoing) -> None:
    secret = is_hidden(bearer) or effect.hidden
    if secret and not draft.by_referee:
        draft.put(replace(bearer, lapsed=(*bearer.lapsed, effect.name)[-limits.EFFECTS :]))
    else:
        note = Note.CONCENTRATION_ENDED if effect.is_focus else Note.EFFECT_ENDED
        draft.tell(Noted(note, who(bearer), effect.name, secret=secret))


def end_everywhere(draft: Draft, is_over: Callable[[Ongoing], bool]) -> None:
    for bearer in draft.affected():
        end(draft, bearer.id, is_over)


def end_at(draft: Draft, creature: Creature, *moments: End) -> None:
    if creature.effects:
        due = set(moments)
        end(draft, creature.id, lambda each: not due.isdisjoint(each.moments))


def stand_up(draft: Draft, creature: Creature) -> None:
    if creature.effects and Verb.NO_MOVES not in influences.of(draft.game, creature):
        end_at(draft, creature, End.STANDS)


def use_up(draft: Draft, creature: Creature, names: Iterable[str], *verbs: Verb) -> None:
    """End what lasts only until it has changed a roll: these effects, if they have these verbs."""
    if not any([End.USED in each.moments for each in creature.effects]):  # noqa: C419  (faster)
        return
    used = set(names)

    def is_used(effect: Ongoing) -> bool:
        does = influences.clauses_of(draft.game, effect)
        fits = not verbs or any(each.verb in verbs for each in does)
        return End.USED in effect.moments and effect.name in used and fits

    end(draft, creature.id, is_used)


def let_go(draft: Draft, id: str) -> None:
    """End all that needs a creature to be able to act, or to be alive, if it no longer is."""
    if not influences.can_act(draft.game, creature := draft.creatures[id]):
        release(draft, id)
        end_at(draft, creature, End.OUT)
        if creature.effects and not is_alive(creature):
            end(draft, id, lambda e: e.source is not None or bool(creature.is_character and e.ends))


def release(draft: Draft, id: str) -> None:
    """One who can no longer act loses their concentration, and lets go of what they hold."""
    if id in draft.creatures:
        drop_focus(draft, id)
    if not draft.may_be_a_source(id):
        return
    for bearer in [c.id for c in draft.combatants() for each in c.effects if each.source == id]:
        end(draft, bearer, lambda e: e.source == id and any(map(e.moments.count, _ENDS_BY_SOURCE)))


def expire(draft: Draft) -> None:
    def is_over(effect: Ongoing) -> bool:
        left = order.turns_left(draft.state, effect)
        return left is not None and left <= 0

    end_everywhere(draft, is_over)


def report_lapsed(draft: Draft) -> None:
    """Tell a referee of the secret effects that ended when a player moved play on."""
    for bearer in [c for c in draft.combatants() if c.lapsed] if draft.by_referee else ():
        for name in bearer.lapsed:
            draft.tell(Noted(Note.EFFECT_ENDED, who(bearer), name, secret=True))
            draft.put(replace(bearer, lapsed=()))


def drop_orphans(draft: Draft) -> None:
    """Of effects that were brought back, end those whose source has let go meanwhile."""
    for source in {effect.source for each in draft.combatants() for effect in each.effects}:
        creature = draft.creatures.get(source or "")
        if source and not (creature and influences.can_act(draft.game, creature)):
            release(draft, source)
        elif source and creature and not focus_of(creature):
            end_everywhere(draft, partial(_is_held_by, id=source))
