"""Attacks, damage that is dealt by hand, and settling a blow that waits.

Attackers are dealt round among the targets. A blow meant for one who has fallen goes to the next
named, or is not made. An action with no roll to hit takes in all of its user's share, and
one of several blows deals them round among that share.
"""

from collections.abc import Callable, Sequence, Set
from operator import attrgetter

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import listing, tidy
from rules.core.values import replace
from rules.encounter import actions, rights
from rules.encounter.combat import attackers, effects, influences, slots, supplies, ties
from rules.encounter.combat.striking import MOST_IN_FULL, Striker, weapon_key
from rules.encounter.draft import Draft
from rules.encounter.events import (
    Attacked,
    AttackOrdered,
    HeldBack,
    Hindrance,
    Note,
    Noted,
    Purpose,
    Saved,
    Verdict,
    who,
)
from rules.encounter.roster import naming
from rules.encounter.state import FALLEN, HESITANT, IN_THE_FIGHT, Aim, Blow, Creature, Doubt, Status
from rules.games import Game
from rules.stats import Action, NoRoll, SaveCall, Situation, Tag, Verb, effect_key, own_save, within
from rules.stats.actions import Growing

_MOST_RULINGS = 100
_NOBODY: frozenset[str] = frozenset()
_id, _blows = attrgetter("id"), attrgetter("blows")


def damage(draft: Draft, action: actions.Damage) -> None:
    rights.require_player(draft.state, action.by)
    targets, harm = draft.living(draft.find(action.targets)), action.harm
    if harm.damage and not any(part.amount.has_dice for part in harm.damage.parts):
        within(int(harm.damage.mean), 0, "An amount")
    if isinstance(call := harm.lands, SaveCall) and call.difficulty is None:
        own = [own_save(each.stats.saves, call.name) for each in targets]
        if any(own) and all(each.bonus is not None for each in own if each):
            raise RuleError(f"How hard is the save? Give its difficulty, as in {call.name} 14.")
    draft.say(action.comment, targets)
    striker = Striker(draft, action.key)
    striker.affect(None, harm, targets, ignore_armor=action.ignore_armor)
    striker.harm.finish()


def read_words(text: str) -> str:
    if len(words := tidy(text)) > limits.WORDS_LENGTH:
        raise RuleError(f"Your words can have {limits.WORDS_LENGTH} characters. Shorten them.")
    return words


def attack(draft: Draft, action: actions.Attack) -> None:
    rights.require_player(draft.state, action.by)
    if action.anyway:
        draft.require_referee()
    found = draft.find(action.targets, reach=_REACHED)
    chosen = attackers.choose(draft, action, found)
    told = len(draft.events)
    situation = attackers.named_toggles(draft, chosen, action)
    armed = attackers.arm(draft, chosen, action, situation.on)
    every_blow = [blow for _, _, blows in armed for blow in blows]
    targets = _fit_targets(draft, found, chosen, every_blow)
    ids = tuple(map(_id, chosen)), tuple(map(_id, targets))
    draft.events.insert(told, AttackOrdered(*ids, action.using, action.situation))
    draft.say(action.words, targets)
    if (count := sum(map(_blows, every_blow))) > limits.BLOWS:
        raise RuleError(f"One attack can have at most {limits.BLOWS} blows. Name fewer attackers.")
    is_modified = situation.amount or situation.edges
    if is_modified and all(isinstance(each.lands, NoRoll) for each in every_blow):
        raise RuleError("That attack lands without a roll, so leave out modifier.")
    only, *others = every_blow
    if only.is_single and only.targets == 1 and targets[1:] and not (others or action.has_spares):
        raise RuleError(
            f"{only.name} is rolled for one target, so choose one. "
            "To share it out, a referee can use /damage."
        )
    if hidden := [each for each, _, _ in armed if each.hidden]:
        naming.reveal(draft, hidden)
    volley = Volley(draft, action.key, situation, count, anyway=action.anyway)
    for place, (attacker, name, blows) in enumerate(armed):
        first = place % len(targets)
        in_line = targets[first:] + targets[:first]
        own_share = targets[:1] if action.has_spares else targets[first :: len(armed)]
        volley.make(attacker, name, blows, in_line, own_share)
    volley.finish()
    for each in () if action.has_spares else targets[1:]:
        if each.id not in volley.reached and draft.was_named(each):
            draft.note(Note.NOT_REACHED, each)


_REACHED = IN_THE_FIGHT | {Status.DOWN}


def _fit_targets(
    draft: Draft, found: list[Creature], acting: Sequence[Creature], blows: Sequence[Action]
) -> list[Creature]:
    if not attackers.harm_any(blows):
        if Tag.SELF in blows[0].tags and found != list(acting):
            raise RuleError(f"{blows[0].name} is for its user alone. Give that name as the target.")
        return draft.living(found)
    game, ids = draft.game, set(map(_id, acting))
    if [each for each in found if each.status not in IN_THE_FIGHT or each.id in ids]:
        # A side or a plural leaves the downed alone, unless it is caught in an area.
        is_area = all(isinstance(each.lands, SaveCall) for each in blows)
        meant = [c for c in found if c.status in IN_THE_FIGHT or is_area or draft.was_named(c)]
        found = draft.those_who(
            meant or found, lambda each: attackers.can_be_struck(game, each), "Fallen already"
        )
        found = draft.those_who(found, lambda each: each.id not in ids, "Nobody attacks themself")
    if (
        len(acting) == 1
        and (spared := spared_by(game, acting[0]))
        and set(map(_id, found)) <= spared
    ):
        names = listing(each.name for each in found)
        raise RuleError(
            f"{acting[0].name} cannot bring itself to harm {names}. "
            "Choose another target, or end that with /effect remove:True."
        )
    return found


def spared_by(game: Game, attacker: Creature) -> Set[str | None]:
    """Return the ids of those who have charmed it."""
    if not attacker.effects:
        return _NOBODY
    return {each.source for each in influences.of(game, attacker).get(Verb.SPARES_SOURCE, ())}


def _first_few(blow: Action, targets: list[Creature], *, in_a_routine: bool) -> list[Creature]:
    if in_a_routine:  # whose other blows are for the rest
        return targets[: blow.targets]
    raise RuleError(
        f"{blow.name} is for {blow.most_targets}, and you chose {len(targets)}. "
        f"Choose fewer{' or a higher slot' * bool(blow.cost and blow.growing is Growing.TARGETS)}, "
        "or a referee can allow more with /attack anyway:True."
    )


class Volley:
    """The actions of one or of many, whose damage all lands before anyone tests morale."""

    def __init__(
        self, draft: Draft, key: str, situation: Situation, blows: int, *, anyway: bool = False
    ) -> None:
        self._draft, self._situation, self._anyway = draft, situation, anyway
        self._striker = Striker(draft, key, situation, in_full=blows <= MOST_IN_FULL)
        self._not_made = 0
        self.reached: set[str] = set()

    def make(
        self,
        attacker: Creature,
        name: str,
        blows: Sequence[Action],
        in_line: Sequence[Creature],
        own_share: Sequence[Creature],
        flanked: Set[str] | None = None,
        *,
        leaves_the_helpless: bool = False,
    ) -> None:
        """A blow goes to the first in line who stands, and any other action to its user's share.

        `flanked` are those whom an ally is on, where that is known.
        """
        draft, creatures, id = self._draft, self._draft.creatures, attacker.id
        attacker = creatures[id]
        toggles = attackers.toggles_on(draft, attacker, self._situation)
        if attacker.status in HESITANT and attackers.harm_any(blows):
            draft.note(Note.WILL_NOT_CLOSE, attacker)
        if draft.state.by_sides and attackers.harm_any(blows):
            ties.note_blow(draft, attacker)
        if (bearing := influences.of(draft.game, attacker)) and Verb.TWICE in bearing:
            blows = [*blows, *(each for each in blows if each.rolls_to_hit)]
        if bearing and Verb.ONE_ATTACK in bearing:
            kept = [at for at, each in enumerate(blows) if each.rolls_to_hit][:1]
            blows = [each for at, each in enumerate(blows) if at in kept or not each.rolls_to_hit]

        def on(target: Creature) -> Set[str]:
            if flanked is None or target.id in flanked:
                return toggles
            return toggles - {effect_key(each.name) for each in bearing.get(Verb.IF_ALLY, ())}

        spared = spared_by(draft.game, attacker)
        struck = in_line[:1]
        for blow in blows:
            first = creatures[in_line[0].id]
            if leaves_the_helpless and (first.effects or first.status in FALLEN) and not blow.needs:
                in_line = sorted(in_line, key=self._was_just_overcome)
            targets = []
            if blow.blows > 1 or not blow.is_single:
                targets = self._within_reach(blow, own_share, spared)
            if not (targets := targets or self._within_reach(blow, in_line, spared, most=1)):
                self._not_made += 1
                continue
            if blow.targets and targets[blow.targets :] and not self._anyway:
                targets = _first_few(blow, targets, in_a_routine=len(blows) > 1)
            if 1 < blow.blows < len(targets) and not blows[1:]:
                raise RuleError(
                    f"{blow.name} has {blow.blows} blows, and you chose {len(targets)} targets."
                )
            self.reached.update(map(_id, targets))
            if blow.is_choosy and not (targets := self._fit(id, blow, targets, blows)):
                continue
            if blow.lasts:
                blow = slots.as_it_runs(creatures[id], blow)
            if blow.is_limited and not self._pay(creatures[id], blow):
                continue
            if blow.is_choosy and Tag.ONCE in blow.tags:
                once = {supplies.use_on(blow, each): 1 for each in targets}
                draft.put(replace(creatures[id], used=creatures[id].used | once))
            if (blow.concentration or blow.lasts) and not supplies.is_running(creatures[id], blow):
                effects.set_running(draft, id, blow)
            if blow.blows > 1:
                struck = targets
                self._share_out(id, blow, targets, [c for c in in_line if c.id not in spared], on)
            elif blow.rolls_to_hit or blow.is_single:
                struck = targets
                for target in targets:
                    self._striker.strike(creatures[id], blow, creatures[target.id], on(target))
            else:
                self._striker.affect(creatures[id], blow, list(map(draft.now, targets)), toggles)
            if blow.concentration and not blow.effects:
                effects.focus_on(draft, id, blow.name)
        aimed = struck if blows[-1].is_single else own_share
        # Healing or a shout of rage leaves it its weapon and its foe.
        if name and (attackers.harm_any(blows) or any(c.side != attacker.side for c in aimed)):
            aim = Aim(name, tuple([each.id for each in aimed if not each.hidden]))
            if creatures[id].last != aim:
                creatures[id] = replace(creatures[id], last=aim)
        if draft.state.hits:  # it has acted as one who was hit
            hits = tuple(each for each in draft.state.hits if each.blow.target != id)
            draft.state = replace(draft.state, hits=hits)

    def _was_just_overcome(self, named: Creature) -> bool:
        """Run leaves one whom a blow has made helpless, while others stand."""
        game, now = self._draft.game, self._draft.now(named)
        return influences.is_helpless(game, now) and not influences.is_helpless(game, named)

    def _share_out(
        self,
        id: str,
        blow: Action,
        targets: list[Creature],
        spares: list[Creature],
        toggles_on: Callable[[Creature], Set[str]],
    ) -> None:
        """Deal an action's blows round among its targets, as Magic Missile's darts are."""
        for place in range(blow.blows):
            first = place % len(targets)
            if left := self._within_reach(blow, targets[first:] + targets + spares, _NOBODY, 1):
                self._striker.strike(self._draft.creatures[id], blow, left[0], toggles_on(left[0]))
            else:
                self._not_made += 1

    def _fit(
        self, id: str, blow: Action, targets: list[Creature], blows: Sequence[Action]
    ) -> list[Creature]:
        """A routine passes over what it cannot use, as a lion does its bite on one who stands."""
        user, every = self._draft.creatures[id], self._draft.creatures.values()
        why = ["" if self._anyway else attackers.unfit(user, blow, c, every) for c in targets]
        if all(why) and (len(blows) == 1 or blow.holds):
            secret = user.hidden or any(each.hidden for each in targets)
            name = f"{blow.name} {why[0]}"
            self._draft.tell(HeldBack(who(user), Hindrance.UNFIT, name=name, secret=secret))
        return [each for each, reason in zip(targets, why, strict=True) if not reason]

    def _pay(self, user: Creature, action: Action) -> bool:
        if not self._anyway and (lacks := supplies.lacking(user, action)):
            secret = not user.is_character
            self._draft.tell(HeldBack(who(user), Hindrance.SPENT, name=lacks.name, secret=secret))
            return False
        supplies.spend(self._draft, user, action)
        return True

    def _within_reach(
        self, blow: Action, aimed_at: Sequence[Creature], spared: Set[str | None], most: int = 0
    ) -> list[Creature]:
        """Nobody strikes one who has fallen since they were named."""
        found = []
        for named in aimed_at:
            now = self._draft.creatures[named.id]
            if now.status in FALLEN:
                was_down = named.status is now.status
                if now.status is Status.KILLED or (blow.harms and not was_down):
                    continue
            if not (blow.harms and now.id in spared):
                found.append(now)
                if len(found) == most:
                    break
        return found

    def finish(self) -> None:
        if self._not_made:
            # A count could tell of a hidden target that took the other blows.
            secret = any(event.secret for event in self._draft.events)
            self._draft.tell(Noted(Note.NOBODY_LEFT, value=self._not_made, secret=secret))
        self._striker.harm.finish()


def settle(draft: Draft, action: actions.Settle) -> None:
    waiting = draft.state.blows_seen(referee=draft.by_referee)
    if not (blow := next((each for each in waiting if each.id == action.blow), None)):
        raise RuleError(
            "That blow is no longer waiting, so nothing was changed. A referee can /undo."
        )
    target, alike = draft.creatures[blow.target], [blow]
    if blow.doubt is Doubt.WEAPON:
        draft.require_referee()
        alike = _rule_on_weapon(draft, blow, is_weapon=not action.in_full)
    elif target.player != action.by:
        rights.require_referee(
            draft.state, action.by, "Only a referee, or the target's player, can settle that."
        )
    left = tuple(each for each in draft.state.waiting if each not in alike)
    draft.state = replace(draft.state, waiting=left)
    striker = Striker(draft, f"{blow.id.rpartition('.')[0][-12:]}.{blow.id.rpartition('.')[2]}")
    for each in alike:
        if draft.creatures[each.target].status is not Status.KILLED:
            _settle(draft, striker, each, lands=action.in_full or each.doubt is Doubt.WEAPON)
    striker.harm.finish()


def _rule_on_weapon(draft: Draft, blow: Blow, *, is_weapon: bool) -> list[Blow]:
    """Remember the answer, and return all the blows that it settles."""

    def key(blow: Blow) -> str:
        attacker = draft.creatures.get(blow.source or "")
        return weapon_key(attacker, blow.attack or "") if attacker else blow.id

    rulings = [*draft.state.weapons.items(), (key(blow), is_weapon)][-_MOST_RULINGS:]
    draft.state = replace(draft.state, weapons=dict(rulings))
    return [b for b in draft.state.waiting if b.doubt is Doubt.WEAPON and key(b) == key(blow)]


def _settle(draft: Draft, striker: Striker, waited: Blow, *, lands: bool) -> None:
    target, action = draft.creatures[waited.target], waited.action
    blow = replace(waited, doubt=None, total=None, action=None, follows=None)
    if call := blow.save:
        purpose = Purpose.NOTHING if call.negates else Purpose.HALF
        source = draft.creatures.get(blow.source or "")
        draft.tell(
            Saved(
                who(target),
                call,
                not lands,
                blow=blow.id,
                settled=True,
                purpose=purpose,
                by_monster=bool(blow.attacker) and not (source and source.is_character),
                secret=target.hidden,
            )
        )
        portions = tuple(replace(each, saved=not lands) for each in blow.portions)
        striker.harm.land(replace(blow, portions=portions))
        return
    verdict = Verdict.MISS if not lands else Verdict.CRITICAL if blow.critical else Verdict.HIT
    source = draft.creatures.get(blow.source or "")
    event = Attacked(
        blow.attacker or "",
        blow.attack or "",
        who(target),
        verdict,
        by_character=bool(source and source.is_character),
        blow=blow.id,
        settled=True,
        secret=target.hidden,
    )
    if lands and action:
        striker.hit(blow, action, event)
    else:
        draft.tell(event)
