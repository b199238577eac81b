"""A blow landing: the save, resistance, armor, temporary hit points, and then its effects.

Halves round down. In 5e armor comes off before resistance. All of a step's damage lands before
anyone tests morale.
"""

from collections.abc import Mapping, Sequence

from rules.checks import Roll
from rules.core import limits
from rules.core.errors import RuleError
from rules.core.values import replace
from rules.dice import Kind
from rules.encounter.combat import dying, effects, hits, influences, saving, supplies
from rules.encounter.combat.influences import Influence, Influences
from rules.encounter.draft import Draft
from rules.encounter.events import Event, HealthChanged, Note, Noted, Purpose, who
from rules.encounter.state import Blow, Creature, Hit, Portion, Status
from rules.games import Game
from rules.stats import (
    End,
    Resistance,
    Response,
    SaveCall,
    Stage,
    StatBlock,
    Verb,
    felt,
    responses,
)
from rules.stats.saves import save_key

_LEAST_FOR_CONCENTRATION = 10
_FORTITUDE = 5  # and the damage
_PLAIN: frozenset[Response] = frozenset()
_NO_STATS = StatBlock()


def health_change(before: Creature, after: Creature, amount: int, by: str = "") -> HealthChanged:
    return HealthChanged(
        who(after),
        False,
        amount,
        after.is_character,
        0,
        after.health,
        after.hp,
        after.max_hp,
        after.status if after.status is not before.status else None,
        before.status is after.status is Status.DOWN,
        by=by,
        secret=after.hidden,
    )


def amount_felt(
    game: Game, blow: Blow, resist: Sequence[Resistance], armor: int
) -> tuple[int, int, set[Response], set[Kind | None]]:
    """Return the damage that gets through, what armor stopped, how it was met, and its kinds."""
    amounts: dict[frozenset[Response], int] = {}
    kinds = set()
    for portion in blow.portions:
        if portion.saved and portion.save and portion.save.negates:
            continue
        # Kinds that it feels alike are halved together, so that less is lost to rounding.
        alike: dict[frozenset[Response], int] = {}
        is_attack = blow.is_attack and not portion.save
        for share in portion.shares:
            how = _PLAIN
            if resist:
                how = responses(resist, share.kind, share.qualities, attack=is_attack)
            alike[how] = alike.get(how, 0) + share.amount
            if share.amount > 0 and not (how and Response.IMMUNE in how):
                kinds.add(share.kind)
        for how, total in alike.items():
            amounts[how] = amounts.get(how, 0) + (total // 2 if portion.saved else total)
    stopped, amount = 0, 0
    for how, total in amounts.items():
        if armor and game.armor_first and Response.IMMUNE not in how:
            stopped += (off := max(0, min(armor - stopped, total)))
            total -= off
        amount += felt(total, how) if how else total
    amount = max(0, amount)
    if armor and not game.armor_first:
        amount -= (stopped := min(armor, amount))
    return amount, stopped, set().union(*amounts), kinds


class Harm:
    """All the blows of one step. Each target's damage is told once, as a whole."""

    def __init__(self, draft: Draft, by: str = "") -> None:
        self._draft, self._by = draft, by
        self._told: dict[str, tuple[Creature, HealthChanged]] = {}
        self._afterwards: list[Event] = []
        self._waiting: list[Blow] = []
        self._saves: dict[str, int] = {}  # of the blow that is landing

    def hold(self, blow: Blow) -> None:
        """Keep a blow until someone settles it."""
        self._waiting.append(blow)
        if len(self._draft.state.waiting) + len(self._waiting) > limits.BLOWS:
            raise RuleError(
                f"At most {limits.BLOWS} blows can wait. "
                "Press Referee to settle some, "
                "or /edit the targets' ac and saves."
            )

    def land(
        self,
        blow: Blow,
        *,
        margin: int | None = None,
        melee: bool = False,
        saves: Mapping[str, int] | None = None,
        adding_to: Hit | None = None,
    ) -> None:
        """Land a blow. With `adding_to`, that much of it has landed already.

        `saves` were rolled for it before it was revised, and are only judged again.
        """
        draft, self._saves = self._draft, dict(saves or ())
        before = draft.creatures[blow.target]
        told, began, ended = len(draft.events), len(draft.began), len(draft.ended)
        bearing = influences.of(draft.game, before)
        if bearing and Verb.EVADES in bearing:
            blow = _evading(draft, blow, before, bearing[Verb.EVADES][0])
        subdues = not adding_to and _subdues(draft.game, blow, before, bearing)
        landing = replace(blow, knocks_out=True) if subdues else blow
        dealt = self._wound(landing, before, bearing, adding_to)
        if before.effects and dealt > (adding_to.dealt if adding_to else 0):
            effects.end_at(draft, draft.now(before), End.DAMAGED)
            self._test_concentration(draft.now(before), dealt)
        begun = len(adding_to.blow.portions) if adding_to else 0
        for portion in blow.portions[begun:]:
            if portion.effects and draft.now(before).status is not Status.KILLED:
                self._affect(blow, portion, subdues=subdues)
        after = draft.creatures[blow.target]
        is_open = adding_to or (blow.id and hits.is_revisable(draft, blow, bearing, melee=melee))
        if after.effects or (is_open and after.status is not before.status):
            effects.let_go(draft, after.id)
        if len(draft.events) > told:
            self._afterwards += draft.events[told:]
            del draft.events[told:]
        if is_open:
            hit = adding_to or Hit(
                blow, replace(before, stats=_NO_STATS, player=None), after.vitals, draft.state.turn
            )
            hit = replace(
                hit,
                blow=blow,
                dealt=dealt,
                margin=hit.margin if adding_to else margin,
                melee=hit.melee or melee,
                began=(*hit.began, *draft.began[began:]),
                ended=(*hit.ended, *draft.ended[ended:]),
                saves=self._saves,
            )
            hits.remember(draft, hit, before)

    def _affect(self, blow: Blow, portion: Portion, *, subdues: bool) -> None:
        draft = self._draft
        for effect in portion.effects:
            target, source = draft.creatures[blow.target], draft.creatures.get(blow.source or "")
            is_due = subdues if effect.stage is Stage.FELLED else not portion.saved
            if is_due and effect.stage is Stage.BADLY:
                # It is a worse case of the first effect, and spares whoever is immune to that.
                is_due = not effects.is_immune(draft, target, portion.effects[0].name)
                if is_due and portion.badly is None:
                    draft.note(Note.MAY_BE_SPARED, target, str(effect))
            if is_due and (portion.badly or effect.stage is not Stage.BADLY):
                effects.begin(draft, target, effect, source, spell=blow.attack)

    def _wound(self, blow: Blow, before: Creature, bearing: Influences, hit: Hit | None) -> int:
        """Take off the hit points, and return the whole blow's damage."""
        draft, armor = self._draft, 0 if blow.ignore_armor else before.stats.armor or 0
        resist = influences.resistances(before, bearing)
        dealt, stopped, how, kinds = amount_felt(draft.game, blow, resist, armor)
        if not dealt and not any(_deals_damage(each) for each in blow.portions):
            return 0
        amount = max(0, dealt - hit.dealt) if hit else dealt
        if hit and amount >= _rolled(blow) - _rolled(hit.blow):
            how &= {Response.VULNERABLE}  # nothing was taken off what is added
        absorbed = min(before.temporary_hp, amount)
        lost = amount - absorbed
        after = draft.befall(
            replace(
                before,
                hp=None if before.hp is None else max(0, before.hp - lost),
                temporary_hp=before.temporary_hp - absorbed,
                damage_this_turn=before.damage_this_turn + amount,
            )
        )
        if bearing and lost:
            after = self._mark_for_healing(after, blow, bearing, kinds, lost)
        if after.hp == 0 and lost:
            # What is added to the blow that felled one counts with all that was left over of it.
            was = hit.before if hit and before.hp == 0 else None
            beyond = dealt - (was.hp or 0) - was.temporary_hp if was else lost - (before.hp or 0)
            after = self._at_zero(after, blow, bearing, kinds, beyond, hit, dealt)
        first, so_far = self._told.get(after.id) or (before, None)
        event = health_change(first, after, amount, self._by)
        if so_far or stopped or absorbed or how:
            so_far = so_far or health_change(first, first, 0)
            event = replace(
                event,
                amount=(so_far.amount or 0) + amount,
                stopped=so_far.stopped + (0 if hit else stopped),
                absorbed=so_far.absorbed + absorbed,
                responses=tuple(sorted({*so_far.responses, *how} - _secret(before, bearing))),
                met_by=tuple(dict.fromkeys((*so_far.met_by, *_meeting(bearing, how, kinds)))),
            )
        self._told[after.id] = first, event
        return dealt

    def _mark_for_healing(
        self,
        creature: Creature,
        blow: Blow,
        bearing: Influences,
        kinds: set[Kind | None],
        lost: int,
    ) -> Creature:
        for each in bearing.get(Verb.HEALS, ()):
            if kinds.intersection(each.clause.kinds):
                creature = replace(creature, stifled=True)
        for each in bearing.get(Verb.REGROWS, ())[:1]:
            shares = (share for portion in blow.portions for share in portion.shares)
            burnt = min(lost, sum(s.amount for s in shares if s.kind in each.clause.kinds))
            creature = replace(
                creature,
                seared=min(creature.max_hp or 0, creature.seared + max(0, burnt)),
                first_hurt=creature.first_hurt or self._draft.state.turn,
            )
        return self._draft.put(creature)

    def _at_zero(
        self,
        creature: Creature,
        blow: Blow,
        bearing: Influences,
        kinds: set[Kind | None],
        beyond: int,
        hit: Hit | None,
        dealt: int,
    ) -> Creature:
        draft, was_down = self._draft, creature.status is Status.DOWN
        fortitude = bearing.get(Verb.FORTITUDE)
        if fortitude and not (
            was_down or blow.critical or Kind.RADIANT in kinds or blow.knocks_out
        ):
            trait = fortitude[0]
            if self._save(
                creature, _FORTITUDE + dealt, Purpose.FORTITUDE, trait.name, trait.hidden
            ):
                return draft.put(replace(draft.now(creature), hp=1))
        can_endure = not was_down and beyond < (influences.most_hp(draft.game, creature) or 1)
        for counter in supplies.daily(draft.game, creature, Verb.ENDURES) if can_endure else ():
            if supplies.left_of(creature, counter):
                secret = creature.hidden or any(e.hidden for e in bearing[Verb.ENDURES])
                draft.tell(Noted(Note.ENDURED, who(creature), counter.name, secret=secret))
                return supplies.change(draft, replace(draft.now(creature), hp=1), counter, 1)
        if not was_down:
            creature = dying.fall(draft, draft.now(creature), knocked_out=blow.knocks_out)
            if creature.status is Status.DOWN and not creature.is_character and not blow.knocks_out:
                draft.note(Note.MAY_RISE, creature)
        if creature.status is Status.KILLED or blow.knocks_out:
            return creature
        return dying.wound_at_zero(
            draft, creature, beyond, was_down=was_down and not hit, critical=blow.critical
        )

    def _test_concentration(self, creature: Creature, dealt: int) -> None:
        draft, needed = self._draft, max(_LEAST_FOR_CONCENTRATION, dealt // 2)
        if (focus := effects.focus_of(creature)) and influences.can_act(draft.game, creature):
            kept = self._save(creature, needed, Purpose.CONCENTRATION, focus.name, focus.hidden)
            if kept is False:
                effects.drop_focus(draft, creature.id)

    def _save(
        self, creature: Creature, needed: int, purpose: Purpose, about: str, secret: bool
    ) -> bool | None:
        """Make a Con save that the damage calls for, if the creature has one."""
        call = SaveCall("con", min(999, needed), negates=True)
        earlier = Roll(self._saves[purpose], call.difficulty) if purpose in self._saves else None
        sorts = [influences.CONCENTRATION] * (purpose is Purpose.CONCENTRATION)
        saved = saving.save(
            self._draft,
            creature,
            call,
            purpose,
            about=about,
            against=sorts,
            earlier=earlier,
            secret=secret,
        )
        self._draft.tell(saved)
        if saved.roll and saved.roll.total is not None:
            self._saves[purpose.value] = saved.roll.total
        return saved.passed

    def finish(self) -> None:
        draft, state = self._draft, self._draft.state
        for _, event in self._told.values():
            draft.events.append(event)
        draft.events += self._afterwards
        if state.lull or self._waiting:
            state = replace(state, lull=False, waiting=(*state.waiting, *self._waiting))
        draft.state = state


def _evading(draft: Draft, blow: Blow, target: Creature, trait: Influence) -> Blow:
    """Turn a Dex save for half into one that negates half."""
    portions = []
    for each in blow.portions:
        if (call := each.save) and not call.negates and save_key(call.name) == "dex":
            halves = tuple(replace(share, amount=share.amount // 2) for share in each.shares)
            portions.append(replace(each, shares=halves, save=replace(call, negates=True)))
            draft.tell(
                Noted(Note.EVADED, who(target), trait.name, secret=target.hidden or trait.hidden)
            )
        else:
            portions.append(each)
    return replace(blow, portions=tuple(portions))


def _subdues(game: Game, blow: Blow, target: Creature, bearing: Influences) -> bool:
    """Tell if what fells the target is a portion that only knocks out, as some venoms do."""
    gentle = [p for p in blow.portions for each in p.effects if each.stage is Stage.FELLED]
    if not gentle or not target.hp:
        return False
    rest = replace(blow, portions=tuple(each for each in blow.portions if each not in gentle))
    resist = influences.resistances(target, bearing)
    armor = 0 if blow.ignore_armor else target.stats.armor or 0
    without, whole = (amount_felt(game, each, resist, armor)[0] for each in (rest, blow))
    return without < target.hp + target.temporary_hp <= whole


def _rolled(blow: Blow) -> int:
    return sum(share.amount for portion in blow.portions for share in portion.shares)


def _deals_damage(portion: Portion) -> bool:
    return bool(portion.shares) and not (portion.saved and portion.save and portion.save.negates)


def _meeting(bearing: Influences, how: set[Response], kinds: set[Kind | None]) -> list[str]:
    """Name the effects in sight by which it met this damage as it did."""
    return [
        each.name
        for each in bearing.get(Verb.RESIST, ())
        if (own := each.clause.resistance) and own.response in how and not own.condition
        if not each.hidden and (own.response is Response.IMMUNE or own.kind in (None, *kinds))
    ]


def _secret(creature: Creature, bearing: Influences) -> set[Response]:
    """Return the responses that it has only by a hidden effect."""
    by_effects = bearing.get(Verb.RESIST, ())
    hidden = {e.clause.resistance.response for e in by_effects if e.hidden and e.clause.resistance}
    return hidden - {each.response for each in creature.stats.resist}
