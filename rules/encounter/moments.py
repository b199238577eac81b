"""The moments on which effects, uses and morale hang.

Damage landing is `Harm.land`. The others are here: a go starts, a go ends, time passes, and the
aftermath of whatever has befallen creatures, a fall among it.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from rules.core.values import replace
from rules.dice import Amount
from rules.encounter import order
from rules.encounter.combat import (
    dying,
    effects,
    health,
    influences,
    losses,
    nerve,
    saving,
    supplies,
)
from rules.encounter.combat.harm import Harm
from rules.encounter.combat.striking import roll_damage
from rules.encounter.draft import Draft
from rules.encounter.events import AmountRolled, MoraleTested, Note, Purpose, StatusSet, who
from rules.encounter.state import (
    FALLEN,
    IN_PLAY,
    STANDING,
    STEADY,
    Blow,
    Creature,
    Hit,
    Ongoing,
    Portion,
    Shaken,
    Status,
)
from rules.morale import Cause, Reaction
from rules.stats import Clause, Duration, Effect, End, Refill, Span, Until, Verb

_WOUNDS = (Cause.BLOODIED, Cause.HEAVY_DAMAGE)


def go_starts(draft: Draft, creatures: Iterable[Creature]) -> None:
    ids = [each.id for each in creatures]
    for id in ids:
        creature = draft.creatures[id]
        if creature.used:
            supplies.open_go(draft, creature)
        if creature.effects:
            _end_with_the_start(draft, draft.creatures[id])
        if creature.effects or creature.stats.traits:
            regenerate(draft, draft.creatures[id])
            _hurt(draft, draft.creatures[id])
        if (creature := draft.creatures[id]).status in FALLEN:
            dying.open_go(draft, creature)
    if draft.state.hits:
        hits = (replace(h, late=True) if h.blow.target in ids else h for h in draft.state.hits)
        draft.state = replace(draft.state, hits=tuple(hits))
    aftermath(draft)


def _end_with_the_start(draft: Draft, creature: Creature) -> None:
    effects.end_at(draft, creature, End.NEXT_GO)
    effects.stand_up(draft, draft.now(creature))
    creature = draft.now(creature)
    if any(End.END_OF_GO in each.moments for each in creature.effects):
        closing = (replace(e, closing=End.END_OF_GO in e.moments) for e in creature.effects)
        draft.put(replace(creature, effects=tuple(closing)))


def regenerate(draft: Draft, before: Creature) -> None:
    """The hits on it can still be added to, but no longer taken back."""
    _heal(draft, before)
    if draft.state.hits and (now := draft.now(before)).status is not Status.KILLED:
        regained = (now.hp or 0) - (before.hp or 0)
        hits = (
            replace(hit, after=now.vitals, regained=regained, final=hit.final or regained > 0)
            if (hit.blow.target, hit.after) == (before.id, before.vitals)
            else hit
            for hit in draft.state.hits
        )
        draft.state = replace(draft.state, hits=tuple(hits))


def _heal(draft: Draft, creature: Creature) -> None:
    bearing, stifled = influences.of(draft.game, creature), creature.stifled
    healing = (*bearing.get(Verb.HEALS, ()), *bearing.get(Verb.REGROWS, ()))
    if stifled:
        creature = draft.put(replace(creature, stifled=False))
    for each in healing:
        clause, creature, told = each.clause, draft.now(creature), len(draft.events)
        room = (creature.max_hp or 0) - creature.seared - (creature.hp or 0)
        waits = clause.delay and draft.state.turn < (creature.first_hurt or 0) + clause.delay
        is_down = creature.status is Status.DOWN
        if room <= 0 or waits or (clause.while_standing and is_down) or not clause.amount:
            continue
        if stifled and clause.kinds:
            draft.note(Note.DID_NOT_REGENERATE, creature, "" if each.hidden else each.name)
            if is_down and not creature.is_character:
                dying.kill(draft, creature)
                return
        else:
            amount = min(room, max(0, clause.amount.total(draft.roller)))
            health.restore(draft, [creature], amount, "" if each.hidden else each.name)
        is_seen = is_down or (creature.is_character and draft.now(creature).hp != creature.hp)
        if each.hidden and not is_seen:
            draft.events[told:] = [replace(event, secret=True) for event in draft.events[told:]]


def _hurt(draft: Draft, creature: Creature) -> None:
    for each in influences.of(draft.game, creature).get(Verb.TAKES, ()):
        if each.clause.damage and draft.now(creature).status is not Status.KILLED:
            shares, working = roll_damage(draft, each.clause.damage)
            if any(part.amount.has_dice for part in each.clause.damage.parts):
                secret = creature.hidden or each.hidden
                draft.tell(AmountRolled(working, creature.is_character, secret=secret))
            harm = Harm(draft, "" if each.hidden else each.name)
            harm.land(Blow("", creature.id, portions=(Portion(tuple(shares)),), ignore_armor=True))
            harm.finish()


def go_ends(draft: Draft, creatures: Iterable[Creature], *, closes_hits: bool = True) -> None:
    ids = [each.id for each in creatures if each.status in IN_PLAY]
    for id in ids:
        creature = draft.creatures[id]
        if creature.dying and creature.dying.save_due:
            creature = dying.death_save(draft, creature)
        if creature.used:
            creature = supplies.refill(draft, creature, (Refill.TURN,))
        for effect in creature.effects:
            if effect.closing or (effect.save and _shakes_off(draft, id, effect)):
                effects.end(draft, id, effect.__eq__)
    if draft.state.hits and closes_hits:
        hits = (h for h in draft.state.hits if not (h.late and h.blow.target in ids))
        draft.state = replace(draft.state, hits=tuple(hits))
    aftermath(draft)


def _shakes_off(draft: Draft, id: str, effect: Ongoing) -> bool:
    creature = draft.creatures[id]
    if not effect.save or effect not in creature.effects or creature.status is Status.KILLED:
        return False
    saved = saving.save(
        draft,
        creature,
        effect.save,
        Purpose.RECOVERY,
        about=effect.name,
        against=[effect.name],
        spell=End.CONCENTRATION in effect.moments,
        by_monster=creature.is_character,
        secret=effect.hidden,
    )
    draft.tell(saved)
    if saved.passed is False and Clause(Verb.PETRIFIES) in effect.does:
        left = order.turns_left(draft.state, effect)
        until = Until(Duration(Amount(bonus=left), Span.ROUND)) if left else None
        effects.begin(draft, creature, Effect("petrified", until=until), None, hidden=effect.hidden)
        return True
    return bool(saved.passed)


def time_passes(draft: Draft, seconds: int) -> None:
    """Let time go by between rounds, so that what is timed runs down."""
    rounds = seconds // draft.game.round_seconds
    draft.state = replace(draft.state, clock=draft.state.clock + seconds, hits=())
    for bearer in draft.combatants():
        left = (
            replace(each, ends=max(0, each.ends - rounds)) if each.ends is not None else each
            for each in bearer.effects
        )
        draft.put(replace(bearer, effects=tuple(left)))
    effects.expire(draft)


def aftermath(draft: Draft) -> None:
    """See to what has befallen creatures. That may befall more, as when a leader flees."""
    if not draft.befallen:
        return
    first, told = list(draft.befallen.values()), len(draft.events)
    statuses = {id: each.status for id, each in draft.creatures.items()} if draft.state.hits else {}
    while draft.befallen:
        for before in list(draft.befallen.values()):
            now = draft.creatures.get(before.id)
            if now and now.effects and Verb.DIES in influences.of(draft.game, now):
                _succumb(draft, now)
            if now and (now.effects or before.effects):
                _flee_while_it_lasts(draft, before, draft.now(now))
            if now and (now.effects or now.status is not before.status):
                effects.let_go(draft, now.id)
        changed, draft.befallen = draft.befallen, {}
        nerve.answer(draft, [each for id, each in changed.items() if id in draft.creatures])
    if draft.state.idle:
        _await_the_revived(draft)
    if statuses:
        _blame(
            draft, first, statuses, [e for e in draft.events[told:] if isinstance(e, MoraleTested)]
        )


def _await_the_revived(draft: Draft) -> None:
    """One who is healed or freed while their side acts has a go after all."""
    state = draft.state
    seen = (each.as_seen() for each in draft.who_is_up())
    able = {each.player for each in seen if influences.can_act(draft.game, each)}
    idle = tuple(user for user in state.idle if user not in able)
    done = tuple(user for user in state.done if user in idle or user not in state.idle)
    draft.state = replace(state, done=done, idle=idle)


def _flee_while_it_lasts(draft: Draft, before: Creature, now: Creature) -> None:
    """An effect such as Turned sets the state, and a referee who rallies its bearer ends it."""
    routs = partial(influences.routs, draft.game)
    if now.status in STEADY and before.status not in STEADY:
        effects.end(draft, now.id, routs)
    elif now.effects != before.effects and any(map(routs, {*now.effects} ^ {*before.effects})):
        is_routed = any(map(routs, now.effects))
        if now.status in (STANDING if is_routed else {Status.FLEEING}):
            after = nerve.set_status(draft, now, Status.FLEEING if is_routed else Status.FIGHTING)
            draft.tell(StatusSet(who(after), after.status, secret=now.hidden))


def _succumb(draft: Draft, creature: Creature) -> None:
    """The effect ends too, or nobody could ever raise it."""
    if creature.status is not Status.KILLED:
        dying.kill(draft, creature)
    deadly = {each.name for each in influences.of(draft.game, creature)[Verb.DIES]}
    effects.end(draft, creature.id, lambda each: each.name in deadly)


def _shaken_together(
    draft: Draft, fallen: list[Creature], statuses: dict[str, Status], tests: list[MoraleTested]
) -> Iterator[Shaken]:
    side = fallen[0].side
    now = losses.at_present(draft, side)
    deaths = sum(draft.now(each).status is Status.KILLED for each in fallen)
    for test in tests:
        if test.reaction is Reaction.FIGHTS_ON or not test.cause or test.cause in _WOUNDS:
            continue
        nth = test.rolls.index(test.test.faces) + 1 if test.rolls and test.test else 1
        made = now.tests_for(test.cause, deaths)
        needed = now.dead - made + nth if made else 0
        for each in (draft.creatures[one.id] for one in test.who):
            if each.side == side:
                yield Shaken(each.id, statuses[each.id], each.status, test.cause, needed)


def _blame(
    draft: Draft, harmed: list[Creature], statuses: dict[str, Status], tests: list[MoraleTested]
) -> None:
    """Note on each hit who lost their nerve by it, in case it is taken back."""
    game, newest = draft.game, {hit.blow.target: hit for hit in draft.state.hits}
    felled = [
        each
        for each in harmed
        if each.id in draft.creatures
        and influences.standing(game, draft.now(each)) in FALLEN
        and influences.standing(game, each) not in FALLEN
    ]

    def blamed(hit: Hit) -> Hit:
        target = draft.creatures.get(hit.blow.target)
        if not target or hit is not newest[target.id] or all(c.id != target.id for c in harmed):
            return hit
        fallen = [each for each in felled if each.side == target.side]
        alone = [each.id for each in fallen] == [target.id]
        if not alone and any(each.id == target.id for each in fallen):
            shared = _shaken_together(draft, fallen, statuses, tests)
            hit = replace(hit, shared=(*hit.shared, *shared))
        shaken = (
            (each.id, statuses[each.id], each.status)
            for each in draft.creatures.values()
            if each.status is not statuses.get(each.id, each.status)
            and (each.id == target.id or (each.side == target.side and alone))
        )
        return replace(hit, shaken=(*hit.shaken, *shaken))

    draft.state = replace(draft.state, hits=tuple(map(blamed, draft.state.hits)))
