"""Changing a blow that has landed, so that nobody has to be asked while it lands.

An extra, or letting it through, adds to the same blow. A reaction or a legendary resistance takes
it back with all that it set off, and with the blows since; those that still hit then land again.
"""

from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from rules.core.errors import RuleError
from rules.core.values import replace
from rules.dice import Quality
from rules.encounter import rights
from rules.encounter.actions import Revise, Revision
from rules.encounter.combat import dying, effects, influences, losses, nerve, supplies
from rules.encounter.combat.harm import Harm, amount_felt
from rules.encounter.combat.striking import roll_damage
from rules.encounter.draft import Draft
from rules.encounter.events import AmountRolled, Revised, Who, who
from rules.encounter.state import FALLEN, Blow, Creature, Encounter, Go, Hit, Portion, Status
from rules.games import Game
from rules.morale import Cause
from rules.stats import MELEE, RANGED, Action, Cost, Effect, NoRoll, Tag, Verb, as_known


class Offer(NamedTuple):
    """A way to revise a hit, and whose choice that is."""

    how: Revision
    name: str
    chooser: Creature
    action: Action | None = None
    helps: bool = True
    secret: bool = False  # it comes of a hidden effect


def _actions(creature: Creature, lands: NoRoll, also: Creature) -> Iterator[Action]:
    """Yield those of its actions that neither it nor an earlier self has spent."""
    for each in creature.stats.attacks:
        if not isinstance(each, Action) or each.lands is not lands:
            continue
        lacks = supplies.lacking(creature, each)
        if lacks and lands is NoRoll.REACTION and (slot := supplies.next_slot(creature, lacks)):
            each = replace(each, cost=Cost(slot.name))
            lacks = supplies.lacking(creature, each)
        if not lacks and not supplies.lacking(also, each):
            yield each


def _whatever_the_slot(extra: str) -> str:
    """A hit that has had "Smite" cannot have "Smite 2" as well."""
    return extra.rstrip(" 123456789")


def _as_magical(blow: Blow) -> Blow:
    portions = (
        replace(portion, shares=tuple(replace(s, qualities=tuple(Quality)) for s in portion.shares))
        for portion in blow.portions
    )
    return replace(blow, portions=tuple(portions))


def _felt(game: Game, blow: Blow, target: Creature, besides: tuple[Effect, ...] = ()) -> int:
    resist = influences.resistances(target, influences.of(game, target, besides))
    return amount_felt(game, blow, resist, 0)[0]


def _ac_bonus(game: Game, action: Action, hit: Hit) -> int:
    clauses = (each for effect in action.effects for each in influences.clauses_of(game, effect))
    fitting = (c for c in clauses if c.only in ("", MELEE if hit.melee else RANGED))
    return sum(int(each.amount.mean) for each in fitting if each.verb is Verb.AC and each.amount)


def _misses(hit: Hit, bonus: int) -> bool:
    return hit.margin is not None and hit.margin < bonus


def _defenses(game: Game, hit: Hit, target: Creature) -> Iterator[Offer]:
    blow, as_it_was = hit.blow, replace(hit.before, stats=target.stats)
    can_react = Verb.NO_REACTIONS not in influences.of(game, as_it_was)
    if blow.is_attack and can_react and influences.can_act(game, as_it_was):
        # Once its go has come, the reaction that counts is the one that it had then.
        for action in _actions(target, NoRoll.REACTION, also=as_it_was if hit.late else target):
            bonus = _ac_bonus(game, action, hit)
            softens = _felt(game, blow, target, action.effects) < _felt(game, blow, target)
            helps = softens or _misses(hit, bonus)
            # A monster's is offered whatever the roll, or its button would tell of its AC.
            if helps or (bonus > 0 and hit.margin is not None and not target.is_character):
                yield Offer(Revision.REACTION, action.name, target, action, helps)
    hidden = {each.name for each in target.effects if each.hidden}
    for counter in supplies.daily(game, target, Verb.PASSES) if blow.save else ():
        if supplies.left_of(target, counter):
            yield Offer(Revision.RESIST, counter.name, target, secret=counter.name in hidden)


def offers(state: Encounter, hit: Hit) -> list[Offer]:
    game, blow, creatures = state.rules, hit.blow, {each.id: each for each in state.creatures}
    target, source = creatures[blow.target], creatures.get(blow.source or "")
    found = [] if hit.final else list(_defenses(game, hit, target))
    is_alive = target.status is not Status.KILLED
    on_target = influences.of(game, target)
    resists = is_alive and influences.resistances(target, on_target)
    if resists and _felt(game, _as_magical(blow), target) > _felt(game, blow, target):
        secret = any(each.hidden for each in on_target.get(Verb.RESIST, ()))
        found.append(Offer(Revision.THROUGH, "", target, secret=secret))
    if not source or not blow.is_attack:
        return found
    if is_alive:
        added = set(map(_whatever_the_slot, hit.extras))
        ready = _actions(source, NoRoll.EXTRA, source)
        ready = (each for each in ready if not (blow.hindered and Tag.UNHINDERED in each.tags))
        ready = (each for each in ready if hit.melee or Tag.IN_MELEE not in each.tags)
        ready = (
            each for each in ready if hit.before.is_wounded or Tag.ON_THE_HURT not in each.tags
        )
        extras = [each for each in ready if _whatever_the_slot(each.name) not in added]
        found += [Offer(Revision.EXTRA, action.name, source, action) for action in extras]
        is_up = target.go is Go.UP or not state.initiative
        if extras and state.auto_run and source.player and is_up and not target.player:
            found.append(Offer(Revision.PASS, "", source))
    elif game.death_saves and hit.melee and source.is_character and target.hp == 0:
        newest = [each for each in state.hits if each.blow.target == target.id][-1]
        if hit is newest and hit.before.status not in FALLEN:
            found.append(Offer(Revision.KNOCK_OUT, "", source))
    return found


def _shares_a_button(first: Blow, later: Blow, how: Revision) -> bool:
    if how is Revision.REACTION:
        return later.target == first.target
    is_one_attack = later.id.rpartition(".")[0] == first.id.rpartition(".")[0]
    is_alike = (later.source, later.critical) == (first.source, first.critical)
    return later is first or (how is Revision.EXTRA and is_one_attack and is_alike)


def meant_by(state: Encounter, id: str, how: Revision, name: str) -> list[tuple[Hit, Offer]]:
    """Return what a button that was drawn for one hit can still do, to that hit or a later."""
    since = list(dropwhile(lambda each: each.blow.id != id, state.hits))
    return [
        (hit, offer)
        for hit in since
        if _shares_a_button(since[0].blow, hit.blow, how)
        for offer in offers(state, hit)
        if (offer.how, offer.name) == (how, name)
    ]


def _lasting(game: Game, reaction: Action) -> list[Effect]:
    return [each for each in reaction.effects if as_known(each, game).until]


def _merit(draft: Draft, hit: Hit, offer: Offer) -> tuple[bool, int]:
    """A smite is for one who stands, and a reaction that softens one blow for the worst."""
    game, target = draft.game, draft.creatures[hit.blow.target]
    if offer.how is not Revision.REACTION or not offer.action:
        return offer.helps, target.status not in FALLEN
    saved = _felt(game, hit.blow, target) - _felt(game, hit.blow, target, offer.action.effects)
    return offer.helps, 0 if _lasting(game, offer.action) else saved


def _wanted(draft: Draft, action: Revise) -> tuple[Hit, Offer]:
    """Take the hit that it does most for, and of equals the first."""
    found = [
        (hit, offer)
        for hit, offer in meant_by(draft.state, action.hit, action.how, action.using)
        if draft.by_referee or not (offer.secret or draft.creatures[hit.blow.target].hidden)
    ]
    if not found:
        raise RuleError("That has been done, or play has gone too far since. A referee can /undo.")
    hit, offer = max(found, key=lambda each: _merit(draft, *each))
    if offer.how is Revision.THROUGH:
        draft.require_referee()
    elif offer.chooser.player != action.by:
        whose = f"{offer.chooser.name}'s player, or " * bool(offer.chooser.player)
        rights.require_referee(draft.state, action.by, f"That is for {whose}a referee to choose.")
    if not offer.helps:
        raise RuleError(f"{offer.name} would not turn that hit, so it was not used.")
    return hit, offer


def revise(draft: Draft, action: Revise) -> None:
    hit, offer = _wanted(draft, action)
    harm, target = Harm(draft), draft.creatures[hit.blow.target]
    event = Revised(who(offer.chooser), offer.how, offer.name, secret=target.hidden)
    if offer.action and offer.how is Revision.EXTRA:
        supplies.spend(draft, offer.chooser, offer.action)
    if offer.how in (Revision.REACTION, Revision.RESIST):
        _lessen(draft, harm, hit, offer, replace(event, name="") if offer.secret else event)
    elif offer.how is Revision.KNOCK_OUT:
        draft.tell(event)
        dying.fall(draft, target, knocked_out=True)
    elif offer.how is Revision.PASS:
        draft.tell(event)
        _pass_on_extras(draft, offer.chooser)
    else:
        draft.tell(event)
        blow = _with_extra(draft, hit.blow, offer) if offer.action else _as_magical(hit.blow)
        hit = replace(hit, extras=(*hit.extras, offer.name) if offer.action else hit.extras)
        harm.land(blow, saves=hit.saves, adding_to=hit)
        is_felled = target.status is not Status.DOWN and draft.now(target).status is Status.DOWN
        if is_felled and hit.late and hit.before.stifled and not target.is_character:
            harm.finish()
            dying.kill(draft, draft.now(target))  # it began its go at 0, and could not regenerate
            return
    harm.finish()


def _pass_on_extras(draft: Draft, source: Creature) -> None:
    every = tuple(each.name for each in source.stats.repertoire.extras)
    hits = (replace(h, extras=every) if h.blow.source == source.id else h for h in draft.state.hits)
    draft.state = replace(draft.state, hits=tuple(hits))


def _with_extra(draft: Draft, blow: Blow, offer: Offer) -> Blow:
    assert offer.action and offer.action.damage
    shares, working = roll_damage(draft, offer.action.damage, doubled=blow.critical)
    secret = draft.creatures[blow.target].hidden
    draft.tell(AmountRolled(working, not offer.chooser.is_character, secret=secret))
    first, *others = blow.portions
    weapon = first.shares[0] if first.shares else shares[0]
    added = (each if each.kind else replace(weapon, amount=each.amount) for each in shares)
    if timed := tuple(effects.with_its_end(draft, each) for each in offer.action.effects):
        others.append(Portion(effects=timed))
    return replace(blow, portions=(replace(first, shares=(*first.shares, *added)), *others))


def _lessen(draft: Draft, harm: Harm, hit: Hit, offer: Offer, event: Revised) -> None:
    id, game, reaction = hit.blow.target, draft.game, offer.action
    own = [each for each in draft.state.hits if each.blow.target == id]
    since = [_without_lapsed(draft, each) for each in own[own.index(hit) :]]
    hit = since[0]
    event = _take_back(draft, since, event)
    target = draft.creatures[id]
    if reaction:  # paid only now, or hit points that it costs would have been given back
        target = supplies.spend(draft, target, reaction)
        if hit.late:
            target = supplies.change(draft, target, supplies.REACTION, -1)
    lasting = _lasting(game, reaction) if reaction else []
    # What has no end of its own answers only this blow.
    answered = since if lasting else [hit]
    bonuses = {each.blow.id: _ac_bonus(game, reaction, each) for each in answered if reaction}
    missed = {each.blow.id for each in since if _misses(each, bonuses.get(each.blow.id, 0))}
    waiting = tuple(each for each in draft.state.waiting if each.follows not in missed)
    draft.state = replace(draft.state, waiting=waiting)
    draft.tell(replace(event, turned=len(missed), hp=target.hp if target.is_character else None))
    for effect in () if hit.late else lasting:
        effects.begin(draft, target, effects.with_its_end(draft, effect), target)
    for each in since:
        if each.blow.id in missed or draft.creatures[id].status is Status.KILLED:
            continue
        blow, traits = each.blow, target.stats.traits
        if each is hit and reaction:  # for this blow, it has the reaction as a trait
            _set_traits(draft, id, traits + reaction.effects)
        elif each is hit:
            (counter, *_) = (
                c for c in supplies.daily(game, target, Verb.PASSES) if c.name == offer.name
            )
            supplies.change(draft, draft.creatures[id], counter, 1)
            blow = replace(blow, portions=_with_save_made(blow.portions))
        margin = each.margin and each.margin - bonuses.get(blow.id, 0)
        harm.land(blow, margin=margin, melee=each.melee, saves=each.saves)
        _set_traits(draft, id, traits)
    _keep_marks(draft, own, final=bool(reaction))
    for _, gone in (each for hit in since for each in hit.began):
        effects.drop_idle_focus(draft, gone)


def _without_lapsed(draft: Draft, hit: Hit) -> Hit:
    """What has ended as its target's go started must not begin again."""
    if not hit.late:
        return hit
    names = {each.name for each in draft.creatures[hit.blow.target].effects}
    portions = (
        replace(portion, effects=tuple(each for each in portion.effects if each.name in names))
        for portion in hit.blow.portions
    )
    return replace(hit, blow=replace(hit.blow, portions=tuple(portions)))


def _keep_marks(draft: Draft, hits: Sequence[Hit], *, final: bool) -> None:
    """A hit that has landed again is as old as it was. A reaction is the last word on them."""
    old = {each.blow.id: each for each in hits}
    marked = (
        replace(each, turn=was.turn, late=was.late, extras=was.extras, final=final or was.final)
        if (was := old.get(each.blow.id))
        else each
        for each in draft.state.hits
    )
    draft.state = replace(draft.state, hits=tuple(marked))


def _set_traits(draft: Draft, id: str, traits: tuple[Effect, ...]) -> None:
    creature = draft.creatures[id]
    draft.put(replace(creature, stats=replace(creature.stats, traits=traits)))


def _with_save_made(portions: Sequence[Portion]) -> tuple[Portion, ...]:
    failed = next(each for each in portions if each.save and not each.saved)
    return tuple(replace(each, saved=True) if each is failed else each for each in portions)


def _rally(draft: Draft, shaken: Sequence[tuple[str, Status, Status]]) -> list[Who]:
    return [
        who(nerve.set_status(draft, creature, before))
        for id, before, after in shaken
        if (creature := draft.creatures.get(id)) and creature.status is after
    ]


def _take_back(draft: Draft, hits: Sequence[Hit], event: Revised) -> Revised:
    """Put all as it was before the first of these hits, and say what that has brought back."""
    was, target = hits[0].before, draft.creatures[hits[0].blow.target]
    rallied, restored = [], []
    for hit in reversed(hits):
        rallied += _rally(draft, hit.shaken)
        restored += effects.take_back(draft, hit.began, hit.ended)
    target = draft.now(target)
    for counter in supplies.daily(draft.game, target, Verb.ENDURES):
        spent = supplies.left_of(was, counter) - supplies.left_of(target, counter)
        target = supplies.change(draft, target, counter, -spent)
    taken_this_turn = max(0, target.damage_this_turn - sum(each.dealt for each in hits))
    target = draft.put(
        replace(
            target,
            hp=was.hp,
            temporary_hp=was.temporary_hp,
            status=was.status if target.status in FALLEN else target.status,
            dying=was.dying,
            stifled=was.stifled,
            seared=was.seared,
            first_hurt=was.first_hurt,
            spent_triggers=was.spent_triggers,
            damage_this_turn=taken_this_turn,
        )
    )
    # Whether a leader is still lost depends on who else has rallied, so those tests come last.
    shared = [each for hit in hits for each in hit.shared]
    for each in sorted(shared, key=lambda each: each.cause is Cause.LEADER_LOST):
        if not losses.still_calls_for(draft, target.side, each):
            rallied += _rally(draft, [(each.id, each.before, each.after)])
    draft.befallen.clear()
    losses.renew_triggers(draft, target.side)
    ids = {each.blow.id for each in hits}
    left = (
        replace(each, after=target.vitals) if each.blow.target == target.id else each
        for each in draft.state.hits
        if each.blow.id not in ids
    )
    draft.state = replace(draft.state, hits=tuple(left))
    effects.expire(draft)
    effects.drop_orphans(draft)
    return replace(event, restored=tuple(dict.fromkeys(restored)), rallied=tuple(rallied))
