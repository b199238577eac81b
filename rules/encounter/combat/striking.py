"""Carrying out actions: the roll to hit or the saves, the damage, and the blow that they make."""

from collections.abc import Collection, Sequence

from rules.checks import D20, Bonus, Roll, Why, check
from rules.core import limits
from rules.core.values import replace
from rules.dice import PHYSICAL, Damage, Kind, Part, Quality, Working
from rules.encounter.combat import allowances, attackers, effects, health, influences, saving
from rules.encounter.combat.harm import Harm
from rules.encounter.combat.influences import Influence, Influences, having
from rules.encounter.draft import Draft, sum_shown
from rules.encounter.events import (
    LANDING,
    AmountRolled,
    Attacked,
    Note,
    Noted,
    Purpose,
    Used,
    Verdict,
    who,
)
from rules.encounter.state import Blow, Creature, Doubt, Health, Portion, Share, is_alive
from rules.games import Naturals
from rules.stats import (
    MELEE,
    Action,
    Effect,
    NoRoll,
    OwnRoll,
    Rider,
    SaveCall,
    Situation,
    Stage,
    Tag,
    Thac0,
    ToHit,
    Verb,
    effect_key,
    family,
    known_effects,
    responses,
    within,
)
from rules.stats.known_effects import COVERS
from rules.stats.saves import save_key

MOST_IN_FULL = 6  # blows whose dice are kept one by one
_BLOODIED = (Health.BLOODIED, Health.NEAR_DEATH)
_BADLY = -5
_HEALED = "healed"
_SAVES_AGAINST_MAGIC = ("spell", "wand")
_PLAIN = Situation()
_MISSES = frozenset({Verdict.MISS, Verdict.FUMBLE})
_KNOCK_OUT, _SPELL = effect_key(attackers.KNOCK_OUT), effect_key(attackers.SPELL)


def weapon_key(attacker: Creature, attack: str) -> str:
    return f"{attacker.kind}: {attack}"


def roll_damage(
    draft: Draft, damage: Damage, *, doubled: bool = False, name: str = ""
) -> tuple[list[Share], Working]:
    """Roll each kind. `name` is the effect or the toggle that adds it."""
    shares: list[Share] = []
    working: Working = []
    for part in damage.parts:
        amount = part.amount.doubled() if doubled else part.amount
        total, dice = amount.roll(draft.roller)
        if not -limits.STAT <= total <= limits.STAT:
            within(total, 0, "An amount")
        shares.append(Share(total, part.kind, part.qualities))
        if not dice:
            continue
        words = part.label if part.qualities else part.kind or ""
        if part is damage.parts[-1] and (name or damage.comment):
            words = " ".join(filter(None, (words, name, damage.comment)))
        shown = sum_shown(amount, dice, total, words)
        working = [*working, "; ", *shown] if working else shown
    return shares, working


class Striker:
    """The actions of one step, in one situation."""

    def __init__(
        self, draft: Draft, key: str, situation: Situation = _PLAIN, *, in_full: bool = True
    ) -> None:
        self._draft, self._key, self._in_full = draft, key, in_full
        self.harm = Harm(draft)
        self._typed: list[Bonus] = []
        for edge in situation.edges:
            self._typed.append(Bonus(None, edge, why=Why.TYPED))
        if situation.amount:
            self._typed.append(Bonus(situation.amount, why=Why.TYPED))
        self._cover: tuple[Effect, ...] = ()
        if situation.on:  # only the best cover counts
            known = known_effects(draft.game)
            self._cover = tuple(known[key] for key in COVERS if key in situation.on)[-1:]

    def _cover_from(self, action: Action) -> tuple[Effect, ...]:
        return () if Tag.PAST_COVER in action.tags else self._cover

    def strike(
        self, attacker: Creature, action: Action, target: Creature, toggles: Collection[str]
    ) -> None:
        """Attack one creature."""
        game = self._draft.game
        own = influences.of(game, attacker)
        theirs = influences.of(game, target, self._cover and self._cover_from(action))
        is_close = action.rolls_to_hit and action.reach == MELEE
        against_ac = action.rolls_to_hit and not isinstance(action.lands, OwnRoll)
        verdict, roll, cause = Verdict.HIT, None, None
        if theirs and is_close and Verb.HELPLESS in theirs:
            cause = theirs[Verb.HELPLESS][0]
        elif action.rolls_to_hit:
            bonuses = influences.on_attack(attacker, own, theirs, action.reach, toggles)
            roll = self._roll_to_hit(action, target, bonuses + self._typed)
            verdict = _verdict(roll, game.naturals if against_ac else Naturals.NOTHING)
            if own and roll.natural == 19 and Verb.KEEN in own and not action.is_spell:
                verdict, cause = Verdict.CRITICAL, own[Verb.KEEN][0]
            if theirs and is_close and verdict is Verdict.HIT and Verb.CRITICALS in theirs:
                verdict, cause = Verdict.CRITICAL, theirs[Verb.CRITICALS][0]
        event = Attacked(
            attacker.name,
            action.name,
            who(target),
            verdict,
            roll if self._in_full or not roll else replace(roll, working=[]),
            by_character=attacker.is_character,
            against_secret_ac=against_ac and not target.is_character,
            ac=target.stats.ac if against_ac and roll else None,
            because=cause.name if cause and not cause.hidden else "",
            secret=target.hidden,
        )
        if verdict in _MISSES:
            self._tell(attacker.id, event)
        else:
            self._follow_through(attacker, action, event, against_ac, toggles)
        if cause and Verb.AT_MERCY in theirs and is_alive(self._draft.now(target)):
            secret = target.hidden or theirs[Verb.AT_MERCY][0].hidden
            self._draft.tell(Noted(Note.AT_MERCY, who(target), secret=secret))

    def _tell(self, attacker: str | None, event: Attacked, added: Sequence[Influence] = ()) -> None:
        """Tell an attack, and end what it used up, before its blow can bring the same again."""
        draft, modifiers = self._draft, event.roll.modifiers if event.roll else ()
        draft.tell(event)
        if modifiers or added:
            names = [each.name for each in modifiers] + [each.name for each in added]
            if attacker in draft.creatures:
                effects.use_up(draft, draft.creatures[attacker], names, Verb.ATTACKS, Verb.DAMAGE)
            target = draft.creatures[event.target.id]
            effects.use_up(draft, target, names, Verb.AGAINST, Verb.AC, Verb.MARKED)

    def _follow_through(
        self,
        attacker: Creature,
        action: Action,
        event: Attacked,
        against_ac: bool,
        toggles: Collection[str],
    ) -> None:
        """Make the blow of an attack that has not missed."""
        draft, roll = self._draft, event.roll
        blow = Blow(
            draft.new_id(self._key),
            event.target.id,
            attacker.id,
            attacker.name,
            action.name,
            is_attack=True,
            critical=event.verdict is Verdict.CRITICAL,
            hindered=bool(roll and roll.modifiers and _is_hindered(roll)),
            knocks_out=_KNOCK_OUT in toggles and action.reach == MELEE,
        )
        if action.riders:
            riders = (r for r in action.riders if not r.toggle or effect_key(r.toggle) in toggles)
            action = replace(action, riders=tuple(riders))
        if event.verdict in LANDING:
            is_keen = Verb.KEEN in influences.of(draft.game, attacker) and blow.critical
            can_turn = roll and against_ac and (roll.natural or 0) < 20 - is_keen
            self.hit(blow, action, event, roll.margin if roll and can_turn else None, toggles)
        elif roll:
            # Its buttons and the board are public.
            is_open = attacker.is_character or not draft.state.private_rolls
            seen = (roll.total or 0) - sum(each.points for each in roll.modifiers if each.hidden)
            total = max(-limits.STAT, min(limits.STAT, seen)) if is_open else None
            self.harm.hold(replace(blow, doubt=Doubt.HIT, total=total, action=action))
            self._tell(attacker.id, replace(event, blow=blow.id))

    def _roll_to_hit(self, action: Action, target: Creature, bonuses: Sequence[Bonus]) -> Roll:
        roller, game, ac, lands = (
            self._draft.roller,
            self._draft.game,
            target.stats.ac,
            action.lands,
        )
        if isinstance(lands, ToHit):
            return check(roller, D20, lands.bonus, ac.ascending(game) if ac else None, bonuses)
        if isinstance(lands, Thac0):
            return check(
                roller, D20, None, lands.number - ac.descending(game) if ac else None, bonuses
            )
        assert isinstance(lands, OwnRoll)
        trial = lands.trial
        needed = trial.needed.total(roller)
        return check(roller, trial.dice, None, needed, bonuses, rolls_under=trial.under)

    def hit(
        self,
        blow: Blow,
        action: Action,
        event: Attacked,
        margin: int | None = None,
        toggles: Collection[str] = (),
    ) -> None:
        """Roll what a hit brings, tell its event, and land it."""
        draft = self._draft
        attacker, target = draft.creatures.get(blow.source or ""), draft.creatures[blow.target]
        own = influences.of(draft.game, attacker) if attacker else {}
        theirs = influences.of(draft.game, target)
        kind: Kind | None = None
        resist = influences.resistances(target, theirs)
        if resist and attacker and action.damage and not action.damage.parts[0].kind:
            made = _made_of(action, own)
            met = {responses(resist, each, made, attack=True) for each in PHYSICAL}
            is_weapon = draft.state.weapons.get(weapon_key(attacker, action.name))
            if met == {responses(resist, None, made, attack=True)}:
                pass
            elif len(met) > 1:
                draft.tell(Noted(Note.NO_KIND, who(target), action.name, secret=True))
            elif is_weapon is None:
                self.harm.hold(replace(blow, doubt=Doubt.WEAPON, action=action))
                self._tell(attacker.id, replace(event, blow=blow.id, weapon_in_doubt=True))
                return
            elif is_weapon:
                kind = PHYSICAL[0]
        shares, working, adding = self._damage_of(blow, action, own, theirs, toggles, kind)
        event = replace(event, blow=blow.id, damage=working if self._in_full else [])
        if adding:
            seen = tuple(each.name for each in adding if not each.hidden)
            event = replace(event, added=seen, secret_damage=len(seen) < len(adding))
        self._tell(blow.source, event, adding)
        portions = [Portion(tuple(shares))]
        if action.effects or action.riders:
            holds = action.concentration
            certain = [each for rider in action.riders if not rider.save for each in rider.effects]
            portions = [
                Portion(tuple(shares), self._timed((*action.effects, *certain), holds=holds))
            ]
            for rider in action.riders:
                if rider.save:
                    rolled = self._rolled(rider, [target], blow, action)
                    portions += self._after_save(blow, rolled, action, action.is_spell)
        melee = action.rolls_to_hit and action.reach == MELEE
        self.harm.land(replace(blow, portions=tuple(portions)), margin=margin, melee=melee)

    def _damage_of(
        self,
        blow: Blow,
        action: Action,
        own: Influences,
        theirs: Influences,
        toggles: Collection[str],
        kind: Kind | None,
    ) -> tuple[list[Share], Working, Sequence[Influence]]:
        """Roll a hit's own damage and all that adds to it, and return the effects among that."""
        if not action.damage:
            return [], [], ()
        draft, critical = self._draft, blow.critical
        damage: Damage | None = action.damage
        if action.bloodied and (user := draft.creatures.get(blow.source or "")):
            damage = action.bloodied if user.health in _BLOODIED else damage
        shares, working = roll_damage(draft, damage or action.damage, doubled=critical)
        is_plain = not (action.riders or action.qualities or kind or draft.game.least_damage)
        if is_plain and not (own or theirs):
            return shares, working, ()
        more = [(r.damage, r.toggle or "") for r in action.riders if not r.save]
        adding: Sequence[Influence] = ()
        if (own or theirs) and action.rolls_to_hit:
            reach = (action.reach,)
            marks = [e for e in having(theirs, Verb.MARKED, reach) if e.source == blow.source]
            adding = (*having(own, Verb.DAMAGE, reach, toggles), *marks)
            more += [(each.clause.damage, each.name) for each in adding]
        first = shares[0]
        for damage, name in more:
            if damage:
                added, shown = roll_damage(draft, damage, doubled=critical, name=name)
                # What has no kind of its own is of the weapon's.
                shares += [s if s.kind else replace(first, amount=s.amount) for s in added]
                working += ["; ", *shown]
        if (short := draft.game.least_damage) and (
            short := short - sum(s.amount for s in shares)
        ) > 0:
            shares[0] = replace(first, amount=first.amount + short)
            working += [f"; at least {draft.game.least_damage}"]
        if made := _made_of(action, own):
            shares = _with_qualities(shares, *made)
        if kind:
            shares = [each if each.kind else replace(each, kind=kind) for each in shares]
        return shares, working, adding

    def _timed(self, every: Sequence[Effect], *, holds: bool) -> tuple[Effect, ...]:
        return tuple(effects.with_its_end(self._draft, e, concentration=holds) for e in every)

    def _by_monster(self, blow: Blow) -> bool:
        source = self._draft.creatures.get(blow.source or "")
        return source is not None and not source.is_character

    def _rolled(
        self, rider: Rider, targets: Sequence[Creature], blow: Blow, action: Action
    ) -> Portion:
        """Roll once for everyone."""
        shares: list[Share] = []
        if rider.damage:
            shares, working = roll_damage(self._draft, rider.damage)
            if any(part.amount.has_dice for part in rider.damage.parts):
                secret = all(each.hidden for each in targets)
                self._draft.tell(AmountRolled(working, self._by_monster(blow), secret=secret))
        if action.is_spell or (rider.save and save_key(rider.save.name) in _SAVES_AGAINST_MAGIC):
            shares = _with_qualities(shares, Quality.MAGICAL)
        timed = self._timed(rider.effects, holds=action.concentration)
        return Portion(tuple(shares), timed, rider.save)

    def _is_proof_against(self, blow: Blow, portion: Portion) -> bool:
        """A hidden effect is left out, since a save that is not rolled would give it away."""
        draft = self._draft
        target, source = draft.creatures[blow.target], draft.creatures.get(blow.source or "")
        target = target.as_seen()
        for effect in portion.effects:
            limit = source.stats.limit_on(blow.attack or "", effect.name) if source else None
            if not effects.is_immune(draft, target, effect.name, limit):
                return False
        return True

    def _after_save(
        self,
        blow: Blow,
        portion: Portion,
        action: Action,
        spell: bool | None,
        typed: Sequence[Bonus] = (),
    ) -> list[Portion]:
        """Return the portion as its target's save leaves it, or nothing if it must wait."""
        draft = self._draft
        if not (call := portion.save):
            return [portion]
        if not portion.shares and self._is_proof_against(blow, portion):
            return [replace(portion, save=None)]  # which tells of the immunity as it lands
        saved = saving.save(
            draft,
            draft.creatures[blow.target],
            call,
            Purpose.NOTHING if call.negates else Purpose.HALF,
            about=_about(portion) if blow.is_attack else "",
            against=at_stake(portion),
            spell=spell,
            typed=typed,
            cover=self._cover_from(action),
            by_monster=self._by_monster(blow),
        )
        if saved.passed is not None:
            draft.tell(replace(saved, blow=blow.id))
            margin = saved.roll.margin if saved.roll else None
            badly = None if margin is None else margin <= _BADLY
            return [replace(portion, saved=saved.passed, badly=badly)]
        waiting = replace(blow, id=draft.new_id(self._key), portions=(portion,), follows=blow.id)
        self.harm.hold(replace(waiting, doubt=Doubt.SAVE, critical=False))
        draft.tell(replace(saved, blow=waiting.id))
        return []

    def affect(
        self,
        user: Creature | None,
        action: Action,
        targets: Sequence[Creature],
        toggles: Collection[str] = (),
        *,
        ignore_armor: bool = False,
    ) -> None:
        """Do to all of these what needs no roll to hit."""
        draft, call = self._draft, action.lands if isinstance(action.lands, SaveCall) else None
        secret = all(each.hidden for each in targets)
        blow = Blow("", "", ignore_armor=ignore_armor)
        spell: bool | None = action.is_spell or None
        if user:
            draft.tell(Used(user.name, action.name, call, user.is_character, secret=secret))
            blow = replace(blow, source=user.id, attacker=user.name, attack=action.name)
            spell = bool(spell or (_SPELL in toggles and attackers.is_likely_spell(user, action)))
        for target in targets if action.cures else ():
            effects.end(draft, target.id, lambda each: family(each.name) == action.cures)
        damage = action.damage
        if damage and action.lands is NoRoll.HEAL:
            curable = self._curable(user, action, targets)
            self._heal(action, damage.parts, curable, self._by_monster(blow))
            damage = None
        riders = [r for r in action.riders if not r.toggle or effect_key(r.toggle) in toggles]
        own = Rider(call, damage, action.effects)
        portions = [self._rolled(each, targets, blow, action) for each in (own, *riders)]
        # What helps the attacker comes off the save.
        typed = [b._replace(amount=b.amount and -b.amount, edge=-b.edge) for b in self._typed]
        blows = []  # all save before any is hurt, which could end what bears on the next one's save
        if action.allowance:
            targets = allowances.overcome(draft, user, action, targets)
        for target in targets:
            at = replace(blow, id=draft.new_id(self._key), target=target.id)
            left = [p for one in portions for p in self._after_save(at, one, action, spell, typed)]
            if left:
                blows.append(replace(at, portions=tuple(left)))
        for landing in blows:
            self.harm.land(landing)

    def _curable(
        self, user: Creature | None, action: Action, targets: Sequence[Creature]
    ) -> list[Creature]:
        limit = user.stats.limit_on(action.name, _HEALED) if user else None
        spared = [each for each in targets if effects.is_immune(self._draft, each, _HEALED, limit)]
        for each in spared:
            self._draft.note(Note.NOT_ITS_SORT, each, _HEALED)
        return [each for each in targets if each not in spared]

    def _heal(
        self, action: Action, parts: Sequence[Part], targets: Sequence[Creature], by_monster: bool
    ) -> None:
        draft, secret = self._draft, all(each.hidden for each in targets)
        amount = sum(
            draft.roll_amount(p.amount, secret=secret, by_monster=by_monster) for p in parts
        )
        give = health.give_temporary if Tag.TEMPORARY in action.tags else health.restore
        give(draft, targets, amount)


def _is_hindered(roll: Roll) -> bool:
    """A hidden effect is left out, since a button that is missing would give it away."""
    return {each.edge for each in roll.modifiers if not each.hidden} - {0} == {-1}


def _made_of(action: Action, own: Influences) -> tuple[Quality, ...]:
    return action.qualities + (Quality.MAGICAL,) * (Verb.MAGICAL in own)


def _with_qualities(shares: Sequence[Share], *more: Quality) -> list[Share]:
    return [replace(s, qualities=tuple(dict.fromkeys((*s.qualities, *more)))) for s in shares]


def at_stake(portion: Portion) -> list[str]:
    """Return what a save is against. What leaves one poisoned is poison."""
    names = [each.name for each in portion.effects if each.stage is not Stage.FELLED]
    names += [each.kind for each in portion.shares if each.kind]
    return names + [Kind.POISON] * ("poisoned" in map(effect_key, names))


def _about(portion: Portion) -> str:
    kind = portion.shares and portion.shares[0].kind
    return next((each.name for each in portion.effects if not each.stage), kind or "")


def _verdict(roll: Roll, naturals: Naturals) -> Verdict:
    if roll.natural in (1, 20) and naturals is not Naturals.NOTHING:
        if roll.natural == 1:
            return Verdict.FUMBLE
        return Verdict.CRITICAL if naturals is Naturals.CRITICAL else Verdict.NATURAL_HIT
    passed = roll.passed
    return Verdict.WAITS if passed is None else Verdict.HIT if passed else Verdict.MISS
