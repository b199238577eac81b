"""The presses that the shared views draw, or that one feature draws and another handles."""

from typing import Literal

from bot.discord.press import Press
from rules.encounter.actions import Revision
from rules.encounter.quick_actions import QuickAction

Show = Literal["everyone", "me", "referee", "blind"]


class ForResult(Press, frozen=True):
    """Asks for a new result. Under a private one, it must be answered as privately."""

    show: Show


class Open(Press, frozen=True, tag="open"):
    token: str


class Reveal(Press, frozen=True, tag="reveal"):
    token: str


class RollOwn(ForResult, frozen=True, tag="own"):
    """Rolls a text that may name its owner's saved rolls and tables."""

    owner: int
    dice: str  # or, for a long roll, a mark and a token


class RollCheck(RollOwn, frozen=True, tag="ownroll"):
    """Rolls a check or a save of its owner's character, whatever else has that name."""


class AddToFight(Press, frozen=True, tag="band"):
    roller: int
    token: str
    is_sure: bool = True  # if not, the band opens in a form


class ImportSheet(Press, frozen=True, tag="assheet"):
    token: str  # of what someone had posted, as for the next two


class PasteSheet(Press, frozen=True, tag="pastesheet"):
    pass


class ImportCreatures(Press, frozen=True, tag="ascreatures"):
    token: str


class ImportTable(Press, frozen=True, tag="astable"):
    token: str


class DropImport(Press, frozen=True, tag="drop"):
    token: str


class Cancel(Press, frozen=True, tag="cancel"):
    pass


class FormFilled(Press, frozen=True, tag="form"):
    token: str


class FormSettled(Press, frozen=True, tag="meant"):
    token: str
    answer: int


class EditForm(Press, frozen=True, tag="reopen"):
    token: str


class ForEncounter(Press, frozen=True):
    """Acts only on the encounter that it was drawn for."""

    encounter: str


class Next(ForEncounter, frozen=True, tag="next"):
    moment: str
    also_ends: Literal["", "sortie"] = ""


class Undo(ForEncounter, frozen=True, tag="undo"):
    step: str


class Done(ForEncounter, frozen=True, tag="done"):
    moment: str


class Rest(ForEncounter, frozen=True, tag="rest"):
    pass


class StartFight(ForEncounter, frozen=True, tag="begin"):
    pass


class Check(ForEncounter, frozen=True, tag="check"):
    pass


class Sheet(ForEncounter, frozen=True, tag="mysheet"):
    pass


class Award(ForEncounter, frozen=True, tag="xp"):
    pass


class Count(ForEncounter, frozen=True, tag="count"):
    creature: str
    change: int
    counter: str


class Relight(ForEncounter, frozen=True, tag="relight"):
    creature: str


class End(ForEncounter, frozen=True, tag="end"):
    pass


class Act(ForEncounter, frozen=True, tag="attacks"):
    """Opens the panel of attacks or, pressed within a private panel, redraws that."""

    attackers: str = ""  # the id of one of the group, or nothing for all who are up
    page: int = 0


class Again(ForEncounter, frozen=True, tag="again"):
    step: str


class Settle(ForEncounter, frozen=True, tag="settle"):
    blow: str
    in_full: bool


class Join(ForEncounter, frozen=True, tag="join"):
    pass


class EditCharacter(ForEncounter, frozen=True, tag="change"):
    character: str
    more: bool = False  # the stats that the first form has no box for


class ShowDice(ForEncounter, frozen=True, tag="working"):
    step: str


class Panel(ForEncounter, frozen=True, tag="panel"):
    page: str = "open"  # or the number of the page to turn to


# A scope is one combatant's id, this mark and a step's key for those whom that step concerned,
# or nothing for everyone.
OF_STEP = "@"


class Offer(ForEncounter, frozen=True, tag="verb"):
    action: QuickAction
    scope: str


class OwnUnits(ForEncounter, frozen=True, tag="myunits"):
    pass


class Revise(ForEncounter, frozen=True, tag="rev"):
    hit: str
    how: Revision
    using: str


class AskForecast(ForEncounter, frozen=True, tag="forecast"):
    pass


class Run(ForEncounter, frozen=True, tag="run"):
    moment: str
    changes: str = ""  # the token of the orders that differ from the plan
    onward: bool = False


class AutoRun(ForEncounter, frozen=True, tag="autorun"):
    on: bool


class ActOnce(ForEncounter, frozen=True, tag="once"):
    """Opens Act for one action, which ends the go."""

    moment: str


class OpenPlan(ForEncounter, frozen=True, tag="openplan"):
    pass


class StandIn(ForEncounter, frozen=True, tag="standin"):
    """Plays the go of the players who are awaited."""

    moment: str
    skips: bool
    onward: bool = False


class Usual(ForEncounter, frozen=True, tag="usual"):
    moment: str
    attacker: str
    using: int  # as `go.mark_of` gives it
    target: str
    ends_go: bool


class AllUsual(ForEncounter, frozen=True, tag="allusual"):
    """Makes the usual attack of each of a player's characters."""

    moment: str
    first: str  # of them


class UsualAt(ForEncounter, frozen=True, tag="usualat"):
    moment: str


class AnswerCall(ForEncounter, frozen=True, tag="checkroll"):
    call: str
    for_everyone: bool = False
