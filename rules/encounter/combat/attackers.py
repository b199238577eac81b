"""Who acts, with what, and with which toggles. Morale and effects bind; turn order does not."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from operator import attrgetter

from rules.core.errors import RuleError
from rules.core.names import NotFoundError, fold, listing, pick
from rules.encounter import order, rights
from rules.encounter.actions import Attack
from rules.encounter.combat import influences, slots, supplies
from rules.encounter.draft import Draft
from rules.encounter.events import AttackOrdered, HeldBack, Hindrance, who
from rules.encounter.state import AT_BAY, IN_PLAY, IN_THE_FIGHT, Creature, Encounter, Status
from rules.games import Game
from rules.stats import (
    Action,
    Attacks,
    NoRoll,
    SaveCall,
    Situation,
    Tag,
    Verb,
    blows_of,
    effect_key,
    family,
    known_effects,
)
from rules.stats.counters import slot_level
from rules.stats.known_effects import COVERS

EVERYONE = "all"  # the key of all who attack together
KNOCK_OUT, SPELL = "Knock out", "Spell"
_IN_PLACE = "write one in place, as in using:Sword, +4, 1d8"
_USUALLY_ON = frozenset({effect_key(SPELL)})
_WILLING = AT_BAY | {Status.FIGHTING, Status.WARY}


def theirs_to_use(state: Encounter, user: int) -> list[Creature]:
    """Return whom a person would attack with: their characters, or the referee's creatures.

    If some of those are up, it is only they.
    """
    rights.require_player(state, user)
    own = [
        each
        for each in state.creatures
        if (each.status in IN_THE_FIGHT or each.has_last_blow)
        and (each.player == user or (user in state.referees and not each.player))
    ]
    up = {each.id for each in order.who_is_up(state)} if state.initiative else set()
    return [each for each in own if each.id in up] or own


def groups(state: Encounter, user: int) -> list[list[Creature]]:
    """Return a person's attackers in the sets that attack alike. The hidden come last.

    So do a player's characters who have acted.
    """
    own = theirs_to_use(state, user)
    lurking = [
        c
        for c in state.creatures
        if c.hidden and c.status in IN_THE_FIGHT and user in state.referees
    ]
    alike: dict[object, dict[str, Creature]] = {}
    acted = () if user in state.referees else state.acted
    for each in sorted([*own, *lurking], key=lambda each: (each.hidden, each.id in acted)):
        likeness = each.side, each.kind, each.stats.attacks, each.hidden
        alike.setdefault(likeness, {})[each.id] = each
    return [list(each.values()) for each in alike.values()]


def all_together(state: Encounter, user: int) -> list[Creature]:
    """Return a referee's attackers in sight, if they are several groups of one side."""
    seen = [each for each in groups(state, user) if not each[0].hidden and not each[0].player]
    if len(seen) < 2 or len({each[0].side for each in seen}) > 1:
        return []
    return [creature for each in seen for creature in each]


def by_key(state: Encounter, user: int, key: str) -> list[Creature]:
    """Return the group that has this id in it, or else those who would attack by default."""
    every = groups(state, user)
    wanted = [each for each in every if any(creature.id == key for creature in each)]
    return next(iter(wanted), None) or all_together(state, user) or next(iter(every), [])


def still_able(state: Encounter, user: int, key: str) -> list[Creature]:
    """Return those whom a button was drawn for, or say why they cannot attack now."""
    acting = by_key(state, user, key)
    if any(each.id == key for each in acting) or (key == EVERYONE and all_together(state, user)):
        return acting
    if out := [c for c in state.visible_to(user) if c.id == key and c.status not in IN_THE_FIGHT]:
        raise RuleError(
            f"Nobody attacks: {out[0].name} is {out[0].status}. A referee can use /status."
        )
    raise RuleError("Play has moved on since that panel was drawn. It is up to date now.")


def helps(game: Game, action: Action) -> bool:
    """Tell if an action is for friends, oneself among them."""
    if action.harms or action.lands is NoRoll.HEAL:
        return not action.harms
    clauses = [each for effect in action.effects for each in influences.clauses_of(game, effect)]
    return sum(+1 if each.helps else -1 for each in clauses) >= 0


def can_be_struck(game: Game, creature: Creature) -> bool:
    """One who is down is a target only where a blow can still do something."""
    if creature.status is Status.DOWN:
        return game.death_saves or not creature.is_character
    return creature.status is not Status.KILLED


def likely_targets(
    state: Encounter, user: int | None, acting: Sequence[Creature]
) -> list[Creature]:
    """Return those whom these could act on: their foes first, and themselves if they can help."""
    ids, sides, game = {each.id for each in acting}, {each.side for each in acting}, state.rules
    own = (action for each in acting for action in each.stats.attacks)
    can_help = any(isinstance(action, Action) and not action.harms for action in own)
    here = [
        each
        for each in state.visible_to(user)
        if each.status in IN_PLAY
        and (can_help or (each.id not in ids and can_be_struck(game, each)))
    ]
    return sorted(here, key=lambda each: (each.side in sides, each.status is Status.DOWN))


def again(state: Encounter, last: AttackOrdered, key: str, by: int) -> Attack:
    """Return the same attack, by those who are still here on those who still stand."""
    here = {each.id: each for each in state.visible_to(by)}
    targets = tuple(id for id in last.targets if id in here and here[id].status in IN_THE_FIGHT)
    if not targets:
        raise RuleError("Nobody whom that attack was aimed at is still in the fight. Press Act.")
    attackers = tuple(filter(here.__contains__, last.attackers))
    return Attack(key, targets, last.using, attackers, last.situation, by=by)


def choose(draft: Draft, action: Attack, targets: Sequence[Creature]) -> list[Creature]:
    state = draft.state
    if action.attackers is not None:
        named = draft.find(action.attackers, reach=_EVERY_STATUS)
        rights.require_owner(state, action.by, named)
        # "Goblins" must not spring an ambush by accident.
        meant = [c for c in named if draft.was_named(c) or not (c.hidden or c.earlier_wave)]
        return meant or named
    if not draft.by_referee:
        own = theirs_to_use(state, action.by) or [
            c for c in state.creatures if c.player == action.by
        ]
        if own[1:] and isinstance(action.using, str):
            own = [each for each in own if choice_of(each, action.using)[1]] or own
        if len(own) > 1:
            raise RuleError(f"Say who attacks, with attacker: {listing(c.name for c in own)}.")
        return own
    sides, up = {each.side for each in targets}, order.who_is_up(state)
    friends = [
        each for each in up if (chosen := choice_of(each, action.using)[1]) and not chosen[0].harms
    ]
    up = [each for each in up if each.side not in sides or each in friends]
    up = [each for each in up if not each.player] or [c for c in up if c.player == action.by] or up
    # Without initiative everyone is up, which says nothing of who is meant.
    if not up or (not state.initiative and len({each.group for each in up}) > 1):
        raise RuleError("Say who attacks, as in attacker:Goblins.")
    return up


_EVERY_STATUS = frozenset(Status)


def choice_of(creature: Creature, using: str | Attacks | None) -> tuple[str, tuple[Action, ...]]:
    """Return the name and the blows of what is meant: one written in place, named, or the first."""
    if isinstance(using, tuple):
        return "", blows_of(using[0], using)
    choices = creature.stats.repertoire.choices
    if using is None:
        return next(iter(choices.items()), ("", ()))
    if using in choices:
        return using, choices[using]
    with suppress(NotFoundError):
        chosen = pick(using, {each.name: each for each in creature.stats.attacks}, "attack")
        return chosen.name, blows_of(chosen, creature.stats.attacks)
    # As "bow" for the only bow, or "firebolt".
    ending = fold(using).replace(" ", "")
    alike = [
        name for name in choices if ending[2:] and fold(name).replace(" ", "").endswith(ending)
    ]
    return (alike[0], choices[alike[0]]) if len(alike) == 1 else ("", ())


def harm_any(blows: Iterable[Action]) -> bool:
    return True in map(_harms, blows)


_harms = attrgetter("harms")


def hindrance(game: Game, creature: Creature, blows: Sequence[Action]) -> HeldBack | None:
    """Return why a creature cannot do these at all, if it cannot."""
    if blows and blows[0].is_a_burst and creature.status is Status.KILLED:
        return None
    if creature.has_last_blow and harm_any(blows):
        return None
    bearing = influences.of(game, creature)
    if blows and not bearing and creature.status in _WILLING:
        return None
    harms = not blows or harm_any(blows)
    if creature.status not in _WILLING and (harms or creature.status is not Status.HESITATING):
        return HeldBack(who(creature), Hindrance.STATUS, creature.status, secret=creature.hidden)
    for each in bearing.get(Verb.NO_ACTIONS) or (harms and bearing.get(Verb.NO_ATTACKS)) or ():
        name = "" if each.hidden else each.name
        return HeldBack(who(creature), Hindrance.EFFECT, name=name, secret=creature.hidden)
    return (
        None if blows else HeldBack(who(creature), Hindrance.NO_SUCH_ATTACK, secret=creature.hidden)
    )


def unfit(user: Creature, action: Action, target: Creature, every: Iterable[Creature]) -> str:
    """Return why an action cannot be used on this target, if it cannot."""
    lying = ["prone"] if target.status is Status.DOWN else []
    if action.needs and action.needs not in (*lying, *(family(e.name) for e in target.effects)):
        return f"is for a target who is {action.needs}"
    if supplies.use_on(action, target) in user.used:
        return "works only once on each"
    held = [
        c.id
        for c in (every if action.holds else ())
        if any(e.source == user.id and family(e.name) == "grappled" for e in c.effects)
    ]
    return "is busy holding another" if held[action.holds - 1 :] and target.id not in held else ""


def arm(
    draft: Draft, attackers: Sequence[Creature], action: Attack, toggles: Collection[str]
) -> list[tuple[Creature, str, tuple[Action, ...]]]:
    """Return each attacker that can act, with its blows. Tell of the others, and why not."""
    if isinstance(using := action.using, tuple):
        first = set(blows_of(using[0], using))
        if any(not first.issuperset(blows_of(each, using)) for each in using):
            raise RuleError(
                "Write one attack, or a routine first: Both = Axe + Bite; Axe, …; Bite, …"
            )
    armed, held_back, refusal = [], [], None
    for creature in attackers:
        name, blows = choice_of(creature, using)
        blows = slots.raised(blows, toggles) if toggles else blows
        if blows and blows[0].answers_a_hit:
            raise RuleError(f"{blows[0].name} is a button under a hit. Press it there.")
        if blows and blows[0].is_a_burst and creature.status is not Status.KILLED:
            raise RuleError(f"{blows[0].name} goes off only when {creature.name} dies.")
        held = hindrance(draft.game, creature, blows)
        lacks = None if held or action.anyway else supplies.lacking(creature, blows[0])
        if lacks and all(supplies.lacking(creature, each) for each in blows):
            refusal = supplies.SpentError(creature, lacks)
            secret = not creature.is_character
            held = HeldBack(who(creature), Hindrance.SPENT, name=lacks.name, secret=secret)
        if held:
            held_back.append(held)
        else:
            armed.append((creature, name, blows))
    if not armed:
        raise refusal or RuleError(_why_nobody(attackers, held_back, using))
    draft.events += held_back
    return armed


def _why_nobody(attackers: Sequence[Creature], held: Sequence[HeldBack], using: object) -> str:
    unarmed = {each.who.id for each in held if each.why is Hindrance.NO_SUCH_ATTACK}
    if not (willing := [each for each in attackers if each.id in unarmed]):
        states = (f"{h.who.name} is {h.status or h.name or 'unable to'}" for h in held)
        return f"Nobody attacks: {listing(states)}."
    known = dict.fromkeys(action.name for each in willing for action in each.stats.attacks)
    if using and known:
        return f"There is no such attack. Choose from: {listing(known)}. Or {_IN_PLACE}"
    return (
        f"No attacks are known for {listing(each.name for each in willing)}. Give some with /edit, "
        f"or {_IN_PLACE}"
    )


def own_toggles(game: Game, creature: Creature, others: Iterable[Creature]) -> dict[str, bool]:
    """Return what depends on where a creature stands, by name, with each one's likely setting."""
    toggles: dict[str, bool] = {}
    if bearing := influences.of(game, creature):
        toggles |= {each.name: False for each in bearing.get(Verb.IF_CHOSEN, ())}
        for each in bearing.get(Verb.IF_ALLY, ()):
            allies = (c for c in others if c.side == creature.side and c.id != creature.id)
            near = (c for c in allies if not c.hidden and c.status is not Status.FLEEING)
            toggles[each.name] = any(influences.can_act(game, c) for c in near)
    for name in creature.stats.repertoire.toggles:
        toggles[name] = creature.last is None  # a charge opens the fight
    return toggles


def toggles(state: Encounter, creature: Creature) -> dict[str, bool]:
    """Return every toggle of a creature's attacks, with its likely setting."""
    game, known = state.rules, known_effects(state.rules)
    hidden = {each.name for each in creature.effects if each.hidden}
    own = own_toggles(game, creature, state.creatures)
    every = {name: is_on for name, is_on in own.items() if name not in hidden}
    every |= {each.name: False for each in slots.to_choose_from(creature)}
    every |= {known[key].name: False for key in COVERS if key in known}
    actions = [each for each in creature.stats.attacks if isinstance(each, Action)]
    if game.death_saves and any(is_likely_spell(creature, each) for each in actions):
        every[SPELL] = True
    return every | {KNOCK_OUT: False}


def is_likely_spell(creature: Creature, action: Action) -> bool:
    """Players seldom mark their spells, and little else calls for a save but what costs ki."""
    return (
        creature.is_character
        and isinstance(action.lands, SaveCall)
        and Tag.SPELL not in action.tags
        and not (action.cost and fold(action.cost.counter).startswith("ki"))
    )


def toggles_on(draft: Draft, creature: Creature, situation: Situation) -> frozenset[str]:
    """Return the keys of those that are on: as was said, or else as is likely."""
    likely = own_toggles(draft.game, creature, draft.creatures.values())
    if not (likely or situation.on or situation.off):
        return _USUALLY_ON
    on = {effect_key(name) for name, is_on in likely.items() if is_on} | _USUALLY_ON
    return frozenset((on | set(situation.on)) - set(situation.off))


def named_toggles(draft: Draft, acting: Sequence[Creature], action: Attack) -> Situation:
    """Return the situation with the key of each toggle that it names, or refuse a strange one."""
    situation = action.situation
    if not (situation.on or situation.off):
        return situation
    known = {name: effect_key(name) for c in acting for name in toggles(draft.state, c)}
    for each in action.using if isinstance(action.using, tuple) else ():
        riders = each.riders if isinstance(each, Action) else ()
        known |= {rider.toggle: effect_key(rider.toggle) for rider in riders if rider.toggle}
    known |= {name: name for name in situation.on if slot_level(name)}  # for a plain refusal
    try:
        on, off = (
            [pick(name, known, "toggle") for name in s] for s in (situation.on, situation.off)
        )
    except NotFoundError as error:
        extras = (each.name for c in acting for each in c.stats.repertoire.extras)
        for name in (each for each in extras if fold(each) in map(fold, situation.on)):
            raise RuleError(f"Leave out {name}, and press its button once you have hit.") from None
        raise RuleError(
            f"{error} Other modifiers are like these: 2, -1, 1d4, adv or dis."
        ) from None
    return Situation(situation.amount, situation.edges, tuple(on), tuple(off))
