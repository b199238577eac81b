"""Each event as a line. `story` gathers the lines of a step into a card."""

from typing import assert_never

from bot.discord.text import counted, escape, sentence, shorten
from bot.table.views import morale, words
from bot.table.views.dice import markdown
from bot.table.views.stats import SOURCES, stat_phrases
from bot.table.views.story import attacks
from bot.table.views.story.line import Line
from bot.table.views.story.party import party_line
from bot.table.views.story.units import siege_line
from bot.table.views.words import names
from rules.encounter import events as ev
from rules.encounter.events import Event, Note
from rules.encounter.settings import DEFAULT_NAME
from rules.encounter.state import Status
from rules.games import game_of
from rules.stats import Response, StatBlock
from rules.stats.known_effects import known_like

_NOTES = {
    Note.ADDED: ("📥", "Added to {}"),
    Note.ADDED_HIDDEN: ("📥", "Added, hidden, to {}"),
    Note.RECLAIMED: ("📥", "Has a player again"),
    Note.AWAY: ("💤", "Away, so Mettle makes their usual attack and rolls their checks"),
    Note.BACK: ("👋", "Their player is back"),
    Note.PASSED_OVER: ("ℹ️", "Passed over, as this does not apply"),
    Note.ALONE_NOT_ITS_SIDE: ("ℹ️", "Taken alone; for the whole side, write “all {}”"),
    Note.ONLY_A_REMINDER: ("ℹ️", "{} changes no roll, so it is the referee's to run"),
    Note.ONE_BLOW: ("ℹ️", "{} is one blow. Write several like “Claws = 2x Claw; Claw, +3, 1d4”"),
    Note.IS_MELEE: ("ℹ️", "{} counts as melee, unless it ends in “, ranged”"),
    Note.WOUNDS: ("ℹ️", "{} deals damage. Write healing like “Cure, heal, 1d8”"),
    Note.COUNTER_HEALS: ("ℹ️", "Each use of {}. A counter with no dice only counts"),
    Note.NO_COUNTER: ("ℹ️", "Has no {} to spend. Add it under counters, with a number"),
    Note.REPLACED: ("ℹ️", "The new list replaces the old, so no longer has {}"),
    Note.REVEALED: ("📥", "Revealed"),
    Note.CHANGED_SIDES: ("✏️", "Joins {}"),
    Note.WENT_INTO_HIDING: ("✏️", "Out of sight"),
    Note.HIDDEN_AS: ("✏️", "Hidden as"),
    Note.REMOVED: ("✏️", "Removed"),
    Note.INITIATIVE_UNUSED: ("ℹ️", "Own initiative is kept, but sides roll here"),
    Note.INITIATIVE_SET: ("✏️", "Initiative {}"),
    Note.RAISED: ("📥", "Raised from the dead"),
    Note.BACK_AS_THEY_LEFT: ("🧭", "Back as they left, wounds and all"),
    Note.SHEET_KEPT: ("💾", "Kept so for other fights too"),
    Note.SHEET_KEPT_BESIDE: ("💾", "Kept for other fights, beside {}"),
    Note.SHEET_NAME_TAKEN: ("ℹ️", "Not kept for other fights, as a character of that name is"),
    Note.SHEET_HAS_NO_ROOM: (
        "ℹ️",
        "Not kept for other fights, as {} are. /character remove makes room",
    ),
    Note.EFFECT_ENDED: ("✨", "{} ends"),
    Note.IMMUNE: ("🛡️", "Immune to {}"),
    Note.NOT_ITS_SORT: ("🛡️", "Not of a kind to be {}"),
    Note.NOTHING_SPENT: ("ℹ️", "That names no action, so nothing was spent"),
    Note.NO_SOURCE: ("ℹ️", "I can't tell whose {} this is, so that part is the referee's to run"),
    Note.BURSTS: ("💥", "{} goes off. Use it with /attack on those who are near"),
    Note.MAY_BE_SPARED: ("⚠️", "The book says “{}”, which is the referee's to run"),
    Note.OWN_LIMIT: ("⚠️", "It is for “{}”, which is the referee's to run"),
    Note.AT_MERCY: ("⚠️", "By the book a blade kills a sleeper, which is the referee's to run"),
    Note.STRIKES_AS_IT_FALLS: ("⚔️", "The sides tied, so it can still strike in this go"),
    Note.HAS_A_LIMIT: ("⚠️", "The book limits this, which is the referee's to run from Act's notes"),
    Note.LASTS: ("✨", "Can use {} again at no cost, while it lasts"),
    Note.CONCENTRATING: ("🧠", "Concentrates on {}"),
    Note.CONCENTRATION_ENDED: ("🧠", "No longer concentrates on {}"),
    Note.DID_NOT_REGENERATE: ("🔥", "Does not heal this time"),
    Note.STABLE: ("🩹", "Stable"),
    Note.DEATH_SAVE_DUE: ("🩸", "A death save is due"),
    Note.RESTED_TOO_WEAK: ("🩸", "At 0, so gains nothing from the rest but waking"),
    Note.MAY_RISE: ("🩸", "Down, but may get up again"),
    Note.DOWN_FOR_THE_REFEREE: ("🩸", "At 0, which by the book is death: the referee's to say"),
    Note.MASSIVE_DAMAGE: ("💀", "Killed outright, by massive damage"),
    Note.KNOCKED_OUT: ("🩹", "Knocked out"),
    Note.ENDURED: ("🛡️", "Stays up, by {}"),
    Note.EVADED: ("🛡️", "{} makes that none on a save, and otherwise half"),
    Note.NO_KIND: ("ℹ️", "{} has no kind of damage, so a resistance to one was not applied"),
    Note.NOT_A_SPELL: ("ℹ️", "{} was not applied. For a spell, write its damage as 8d6 fire, spell"),
    Note.WILL_NOT_CLOSE: (
        "😟",
        "Will not close, so this counts only if the target is within reach",
    ),
    Note.NOTHING_TO_RUN: ("ℹ️", "Has nothing that Run can use now. A referee can use Act"),
    Note.UNAFFECTED: ("🛡️", "Unaffected"),
    Note.UNMEASURED: ("❔", "I don't know its {}, so that is the referee's to run"),
    Note.NOT_REACHED: (
        "ℹ️",
        "No blow was left, as each stays on a target until it falls",
    ),
    Note.NOBODY_LEFT: ("🚫", "Blows not made, with no target left standing: {}"),
    Note.COMMANDED_WITH_ITS_SIDE: ("🎖️", "Obeys the commander of {}"),
    Note.INEDIBLE_BY_NAME: ("ℹ️", "Not edible, being trolls or golems. /unit edit changes that."),
    Note.SORTIE_BEGAN: ("🚩", "On a sortie"),
    Note.SORTIE_ENDED: ("🚩", "Sortie over"),
    Note.SORTIE_ENDED_CHARGING: ("🚩", "Sortie over, but still charging"),
    Note.CHECKED_ALREADY: ("ℹ️", "No new check this turn"),
    Note.SENT_CHARGING: ("🐺", "Uncontrolled, by the referee's word"),
    Note.PUT_IN_CONTROL: ("✋", "In control, by the referee's word"),
    Note.BACK_IN_CONTROL: ("✋", "Back in control"),
    Note.LET_RUN: ("🐺", "Left to run, with no try for control"),
    Note.REINED_IN: ("🐺", "Will try to regain control"),
    Note.RAN_ON: ("🐺", "Left to run"),
    Note.MAULED: ("✋", "25% lost in this charge, so control is easier to regain"),
    Note.DESTROYED: ("⚔️", "Destroyed"),
    Note.HUNGER_GREW: ("🍖", "Day {} out of supply"),
}
_BECAME = {
    Status.KILLED: "is killed",
    Status.DOWN: "is down",
    Status.FIGHTING: "is back up",
    Status.FLEEING: "is back up, still fleeing",
}
_RESPONSES = {
    Response.RESISTS: "resistant",
    Response.IMMUNE: "immune",
    Response.VULNERABLE: "vulnerable",
}
_AMOUNT_ROOM = 1200
_LABEL_ROOM = 150


def lines_of(event: Event, *, in_full: bool) -> list[Line]:
    """Return an event's lines. Morale tests have none, since they are told together."""
    if isinstance(event, ev.EncounterEvent):
        return _of_encounter(event)
    if isinstance(event, ev.MoraleTested):
        return []
    if isinstance(event, ev.AttackEvent):
        return attacks.lines_of(event)
    if isinstance(event, ev.PartyEvent):
        return [party_line(event)]
    if isinstance(event, ev.SiegeEvent):
        return [siege_line(event, in_full=in_full)]
    return [_of_creature(event)]


def _of_encounter(event: ev.EncounterEvent) -> list[Line]:
    match event:
        case ev.Noted(Note.RENAMED, ev.Who(name=name)):
            return [Line("✏️", f"{escape(name)} is now called {escape(str(event.value))}")]
        case ev.Noted():
            icon, form = _NOTES[event.note]
            value = sentence(str(event.value)) if event.note is Note.EFFECT_ENDED else event.value
            return [Line(icon, escape(form.format(value)), event.who.name if event.who else "")]
        case ev.Transcribed():
            return [Line(event.icon, escape(event.text), event.name, escape(event.detail))]
        case ev.AimedAtHidden():
            return []
        case ev.Configured():
            settings = words.settings(event.settings)
            return [Line("✏️", f"{escape(event.name)}: {settings}")]
        case ev.RefereeChanged():
            return [
                Line("👑", "No longer a referee" if event.removed else "Now a referee", event.name)
            ]
        case ev.TurnBegan():
            return [Line("⏳", sentence(words.turn(event.game, event.turn)))]
        case ev.Opened():
            return [Line("📥", f"The encounter opens in {words.turn(event.game, event.turn)}")]
        case ev.Continued():
            kept = f"its settings and {counted(event.referees, 'referee')}"
            last = "the last fight" if event.last_name == DEFAULT_NAME else escape(event.last_name)
            return [Line("📥", f"Continuing from {last}, with {kept}")]
        case ev.CameOver():
            points = [] if event.hp is None else [f"{event.hp}/{event.max_hp} hp"]
            return [
                Line(
                    "🧭",
                    "Came over",
                    event.who.name,
                    ", ".join([*points, *map(escape, event.effects)]),
                )
            ]
        case ev.SidesRolled():
            return [Line("🎲", "Initiative", side, str(roll)) for side, roll in event.rolls.items()]
        case ev.FinishedActing():
            label = "Everyone is done, and the last was" if event.everyone else "Done"
            return [Line("☑️", label, each.name) for each in event.who]
        case ev.Said():
            return [Line("💬", f"“{escape(event.words)}”")] if event.words else []
        case ev.SlotBegan(passed_over=True):
            return [Line("⏭️", "Cannot act", each.name) for each in event.who]
        case ev.SlotBegan():
            return [Line("▶️", "Up", each.name) for each in event.who]
        case _:
            assert_never(event)


def _of_creature(event: ev.CreatureEvent) -> Line:
    match event:
        case ev.Joined():
            at = "" if event.initiative is None else f", at initiative {event.initiative}"
            defenses = stat_phrases(StatBlock(ac=event.ac, armor=event.armor)).values()
            return Line(
                "📥", f"Joins {escape(event.side)}{at}", event.who.name, ", ".join(defenses)
            )
        case ev.Described():
            return Line("ℹ️", _description(event))
        case ev.StatsSet():
            said = ", ".join(f"{stat} {value}" for stat, value in event.stats.given.items())
            icon = "ℹ️" if event.secret else "✏️"
            if len(said) > _LABEL_ROOM:  # as after a level
                label = f"New {', '.join(event.stats.given)}"
                return Line(icon, label, event.who.name, working=escape(said))
            return Line(icon, f"Now {escape(said)}", event.who.name)
        case ev.HpSet():
            return Line(
                "ℹ️" if event.secret else "✏️", f"Now {event.hp}/{event.max_hp} hp", event.who.name
            )
        case ev.AmountRolled():
            return Line("🎲", "", working=shorten(markdown(event.working), _AMOUNT_ROOM))
        case ev.HealthChanged():
            icon, happened, numbers = health_words(event)
            return Line(icon, sentence(happened), event.who.name, numbers)
        case ev.TemporaryHp(kept=True):
            return Line(
                "💙",
                "Keeps the temporary hit points that it had, which do not stack",
                event.who.name,
            )
        case ev.TemporaryHp():
            return Line(
                "💙",
                f"Has {'' if event.amount is None else f'{event.amount} '}temporary hp",
                event.who.name,
            )
        case ev.StatusSet():
            icon, word = words.STATUSES[event.status]
            return Line(icon, sentence(word), event.who.name)
        case ev.EffectBegan():
            rounds = f"for {words.lasting(game_of(event.game), event.turns)}" if event.turns else ""
            until = words.until(event.save, event.moments)
            label = " or ".join(filter(None, [rounds, until and f"until {until}"]))
            source = f" from {escape(event.source)}" if event.source else ""
            does = words.does(event.does or ())
            if event.does == ():
                does = "A reminder, which changes no roll"
                if like := known_like(event.name, game_of(event.game)):
                    does += f". For an effect that acts, write just {' or '.join(like)}"
            return Line(
                "✨",
                escape(sentence(event.name)) + source + (label and f", {label}"),
                event.who.name,
                working=sentence(does),
            )
        case ev.MoraleDue():
            cause = f" ({morale.CAUSES[event.cause]})" if event.cause else ""
            cause = f" {event.times} times" * (event.times > 1) + cause
            return Line("🎲", f"**Morale is due{cause}:** {names(each.name for each in event.who)}")
        case ev.Spent():
            return Line("🔋", f"{escape(event.name)}: {event.left} left")
        case ev.Recharged(roll=roll):
            label = f"{escape(event.name)} {'recharges' if roll.passed else 'does not recharge'}"
            return Line("🔋", label, event.who.name, attacks.roll_words(roll))
        case ev.Cornered(cornering=cornering):
            wording = morale.REACTIONS[event.reaction]
            detail = morale.cornering_words(cornering) if cornering else ()
            return Line(
                wording.icon, wording.label, event.who.name, ", ".join(filter(None, detail))
            )
        case _:
            assert_never(event)


def health_words(event: ev.HealthChanged) -> tuple[str, str, str]:
    """Return the icon, what happened, and the numbers behind it."""
    happened = "heals" if event.healed else "takes"
    happened += "" if event.amount is None else f" {event.amount}"
    if event.still_down:
        happened += " and is still down"
    elif event.became:
        happened += f" and {_BECAME[event.became]}"
    elif event.health:
        happened += f" and is {words.HEALTH[event.health]}"
    details = [escape(event.by)] if event.by else []
    met = ", ".join(_RESPONSES[each] for each in event.responses)
    details += [met + (f": {names(event.met_by)}" if event.met_by else "")] if met else []
    details += [f"armor stopped {event.stopped}"] if event.stopped else []
    details += [f"{event.absorbed} off temporary hp"] if event.absorbed else []
    details += [] if event.hp is None else [f"{event.hp}/{event.max_hp} hp"]
    return "💚" if event.healed else "⚔️", happened, ", ".join(details)


def _description(event: ev.Described) -> str:
    points = event.hp if len(set(event.hp)) > 1 else event.hp[:1]
    rating = event.stats.morale
    on_its_card = ["checks"] if event.source else []
    others = event.stats.without("morale", "initiative", "notes", *on_its_card)
    parts = [
        f"Hit points: {', '.join(map(str, points))}"
        if points
        else "No hit points: killed only by hand",
        f"Morale: {rating}" if rating else "No morale rating: never tests",
        *map(sentence, stat_phrases(others).values()),
    ]
    if event.initiative is not None:
        parts.append(f"Initiative {event.initiative}")
    if notes := event.stats.rules_to_run:
        parts.append(f"{counted(len(notes), 'note')} for you to run, on Act")
    if event.source:
        parts.append(f"From {SOURCES[event.source]}")
    return (f"{escape(event.kind)} · " if event.kind else "") + ". ".join(parts) + "."
