"""The choice of a rest, and a player's sheet."""

from collections.abc import Sequence

from bot.discord.reply import MOST_CHOICES, ROW, Button, Card, Choice, Menu, Reply, Tone
from bot.discord.text import escape, sentence
from bot.features.party import buttons
from bot.table.buttons import EditCharacter
from bot.table.views.board import creatures
from bot.table.views.story.party import RESTS
from bot.table.views.words import time_words
from rules.encounter import Encounter
from rules.encounter.actions import RestKind
from rules.encounter.combat.supplies import supplies
from rules.encounter.party import own_rolls
from rules.encounter.state import Creature
from rules.games import Game
from rules.stats import Asked


def rest_reply(encounter: str, game: Game) -> Reply:
    heals = {None: "in full", 1: "1 hit point"}.get(game.rest_die, f"1d{game.rest_die}")
    short = "Heals only by hit dice" if game.death_saves else "Heals nothing by itself"
    does = {
        RestKind.SHORT: f"{time_words(game.short_rest)}. {short}",
        RestKind.LONG: f"{time_words(game.long_rest)}. Heals {heals}, and restores daily uses",
        RestKind.FULL: "Restores all that a rest can, and takes no time",
    }
    lines = [f"**{RESTS[kind]}** · {words}" for kind, words in does.items()]
    offered = (Button(RESTS[kind], buttons.TakeRest(encounter, kind).id) for kind in does)
    return Reply((Card("⛺ How long a rest?", "\n".join(lines), Tone.QUIET),), tuple(offered))


def _rolls(game: Game, character: Creature, *, saves: bool) -> list[Choice]:
    choices = []
    for label in own_rolls.names_of(game, character.stats):
        name = label.removesuffix(" save")
        own = own_rolls.own_of(game, character.stats, Asked(name, is_save=saves))
        if own and saves == (name != label):
            choices.append(Choice(sentence(label) + str(own).removeprefix(own.name), label))
    return choices


def sheet_reply(
    encounter: str, state: Encounter, character: Creature, others: Sequence[Creature]
) -> Reply:
    game, at = state.rules, (encounter, character.id)
    own = supplies(game, character)
    counters = {each.name: f"{each.name} {left}/{each.uses.most}" for each, left in own}
    checks = _rolls(game, character, saves=False)

    def to_use(name: str) -> Choice:
        if name in character.stats.repertoire.choices:
            return Choice(f"{counters[name]}, with no roll", name, "To roll it, press Act")
        return Choice(counters[name], name)

    menus = [
        (buttons.RollChosen(*at, False), "Roll a check…", checks),
        (buttons.RollChosen(*at, True), "Roll a save…", _rolls(game, character, saves=True)),
        (
            buttons.CountChosen(*at, -1),
            "Use one…",
            [to_use(c.name) for c, left in own if left],
        ),
        (
            buttons.CountChosen(*at, +1),
            "Get one back…",
            [Choice(counters[c.name], c.name) for c, left in own if left < c.uses.most],
        ),
    ]
    offered = [
        Button("Light a torch", buttons.Light(*at).id),
        Button("Edit checks", EditCharacter(*at, True).id),
        *(Button(each.name, buttons.TurnTo(encounter, each.id).id) for each in others),
    ]
    lines = [
        " · ".join(creatures.condition(state, character)),
        escape(", ".join(counters.values())),
    ]
    card = Card(
        f"🧭 {escape(character.name)}",
        "\n".join(filter(None, lines)),
        Tone.QUIET,
        footer="/roll has the checks that don't fit here" if checks[MOST_CHOICES:] else "",
    )
    shown = (
        Menu(press.id, prompt, tuple(some[:MOST_CHOICES])) for press, prompt, some in menus if some
    )
    return Reply((card,), tuple(offered[:ROW]), tuple(shown))
