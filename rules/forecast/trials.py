"""One fight, played to its end in one draft.

Those who flee get away. Everyone takes each extra, reaction and legendary resistance that is
offered, and legendary actions follow their owner's go. Without initiative, the party acts first.
Once no foe stands, the party finishes any that would get up again, as with a torch.
"""

from collections.abc import Collection
from enum import StrEnum, auto
from typing import NamedTuple

from rules.core.errors import RuleError
from rules.core.values import replace
from rules.dice import Roller
from rules.encounter import actions, goes, moments, turns
from rules.encounter.combat import dying, hits, revisions
from rules.encounter.combat.tactics import Tactician
from rules.encounter.draft import Draft
from rules.encounter.state import FALLEN, STANDING, Creature, Doubt, Status
from rules.forecast.setting_up import BAND

_MOST_ROUNDS = 100
_MOST_LEGENDARY = 5
_CROWD = 50  # looking over so many creatures is as much work as one's go
_RAN = frozenset({Status.FLEEING, Status.ESCAPED})
_TAKEN = (actions.Revision.EXTRA, actions.Revision.REACTION, actions.Revision.RESIST)


class Ending(StrEnum):
    """How the party won, or that it did not."""

    ROUT = auto()
    SURRENDER = auto()
    SLAUGHTER = auto()
    DEFEAT = auto()
    ENDLESS = auto()


class Outcome(NamedTuple):
    ending: Ending
    rounds: int
    fell: set[str]  # at any time, of those who are watched
    died: set[str]
    goes: int  # a measure of the work


class Trial:
    def __init__(self, draft: Draft, tactician: Tactician, party: Collection[str]) -> None:
        self._draft, self._tactician = draft, tactician
        creatures = draft.creatures.values()
        self._friends = [each.id for each in creatures if each.side in party]
        self._foes = [c.id for c in creatures if c.side not in party and c.acts]
        self._party, self._goes = party, 0

    def play(self, watched: Collection[str]) -> Outcome:
        draft, creatures, fell = self._draft, self._draft.creatures, set()
        if draft.state.initiative and not draft.who_is_up():
            turns.move_on(draft)
        first = draft.state.turn
        while not (ending := self._ending()) and draft.state.turn - first < _MOST_ROUNDS:
            last = draft.state.turn
            draft.roller = Roller(draft.rng, shows_dice=False)
            self._play_the_go()
            if not (ending := self._ending()):
                turns.move_on(draft)
            for id in watched:
                if creatures[id].status in FALLEN:
                    fell.add(id)
            draft.events.clear()
            if ending:
                break
        else:
            last = draft.state.turn
        if ending is Ending.DEFEAT:
            self._bleed_out(watched)
        dead = FALLEN if draft.game.dead_at_zero else {Status.KILLED}
        died = {id for id in watched if creatures[id].status in dead}
        died |= fell if draft.game.dead_at_zero else set()
        return Outcome(ending or Ending.ENDLESS, last - first + 1, fell, died, self._goes)

    def _ending(self) -> Ending | None:
        creatures = self._draft.creatures
        for id in self._friends:
            if creatures[id].status in STANDING:
                break
        else:
            return Ending.DEFEAT
        for id in self._foes:
            if creatures[id].status in STANDING:
                return None
        statuses = [creatures[id].status for id in self._foes]
        ran, yielded = sum(map(_RAN.__contains__, statuses)), statuses.count(Status.SURRENDERED)
        return Ending.SURRENDER if yielded > ran else Ending.ROUT if ran else Ending.SLAUGHTER

    def _play_the_go(self) -> None:
        draft = self._draft
        up = draft.who_is_up()
        self._goes += len(up) + 1 + len(draft.creatures) // _CROWD
        ours = [each for each in up if each.side in self._party]
        if len(ours) in (0, len(up)):
            self._act(up)
            return
        sides = [ours, [each for each in up if each.side not in self._party]]
        if draft.state.initiative and draft.rng(1, 2) == [2]:  # the sides have tied
            sides.reverse()
        for side in sides:
            self._act(list(map(draft.now, side)))

    def _act(self, acting: list[Creature]) -> None:
        draft, creatures, able = self._draft, self._draft.creatures, []
        for each in acting:
            if each.dying and each.dying.save_due:
                each = dying.death_save(draft, each)
            if each.status in STANDING or each.has_last_blow:
                able.append(each)
            elif each.status is Status.FLEEING and not each.effects:
                draft.put(replace(each, status=Status.ESCAPED))
        if able:
            self._carry_out(self._tactician.orders(able, creatures))
        for each in able:
            for _ in range(_MOST_LEGENDARY if each.stats.counters else 0):
                foes = self._tactician.foes_of(each.side, creatures)
                order = self._tactician.attack(
                    creatures[each.id], foes, creatures, {}, legendary=True
                )
                if not order.using:
                    break
                self._carry_out([order])

    def _carry_out(self, orders: list[actions.Order]) -> None:
        draft = self._draft
        goes.carry_out(draft, "trial", orders, self._tactician)
        if draft.state.waiting:
            raise _lacks(draft)
        while draft.state.hits:
            hits.drop_needless_blows(draft)
            state = draft.state = draft.finish()
            offered = [
                actions.Revise(hit.blow.id, offer.how, offer.name, by=draft.user)
                for hit in state.hits
                for offer in revisions.offers(state, hit)
                if offer.how in _TAKEN and offer.helps
            ]
            if revision := min(offered, key=lambda each: _TAKEN.index(each.how), default=None):
                self._goes += 1
                revisions.revise(draft, revision)
                moments.aftermath(draft)
            else:
                draft.state = replace(draft.state, hits=())

    def _bleed_out(self, watched: Collection[str]) -> None:
        """With nobody left to help them, the dying make their saves to the end."""
        for id in watched:
            creature = self._draft.creatures[id]
            while creature.is_character and creature.dying and not creature.dying.stable:
                creature = dying.death_save(self._draft, creature)


def _lacks(draft: Draft) -> RuleError:
    blow = draft.state.waiting[0]
    target, what = draft.creatures[blow.target].name, f"{blow.attacker}'s {blow.attack}"
    if blow.doubt is Doubt.WEAPON:
        return RuleError(
            f"{what} has no kind of damage, and {target} resists some. Give it one with /edit."
        )
    lack = f"{blow.save.name} save" if blow.save else "AC"
    if blow.target.startswith(BAND):
        target, command = draft.creatures[blow.target].kind, "/bestiary save"
    else:
        command = "/edit"
    return RuleError(f"No {lack} is known for {target}, and {what} needs it. Use {command}.")
