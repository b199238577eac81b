"""The commands that act on creatures and characters."""

import re
from typing import Literal, cast, get_args

from discord import app_commands

from bot.discord.options import Option, options, server_only
from bot.table import adding, completions
from bot.table.client import Cog
from bot.table.context import Interaction, encounter_of, new_key
from bot.table.options import TARGET, Text
from bot.table.play import perform
from bot.table.rolls import refuse_table, saved_for
from bot.table.stat_options import stat_options
from rules import RuleError
from rules.core.names import fold
from rules.encounter import actions
from rules.encounter.combat import health
from rules.encounter.combat.attacks import read_words
from rules.encounter.state import Status
from rules.stats import (
    StatBlock,
    read_harm,
    read_healing,
    read_hit_points,
    read_options,
    words_beside,
)

State = Literal[
    "fighting", "hesitating", "fleeing", "desperate", "way open",
    "escaped", "surrendered", "down", "killed", "revealed", "stable", "away", "back",
]  # fmt: skip

_OTHER_STATES = get_args(actions.OtherState)

AMOUNT = Option("A number, dice or a saved roll, rolled once", completions.dice)
_HIDDEN = "Players know nothing of it until it is revealed"


def _comment(amount: str) -> str:
    return read_words(amount.partition("#")[2])


class Creatures(Cog):
    @app_commands.command()
    @server_only
    @options(
        name=Option(
            "What it is, or a band: 2d4 Goblins, Hobgoblin. A bestiary fills in the rest",
            completions.bestiary,
        ),
        count="How many",
        hidden=_HIDDEN,
    )
    @stat_options()
    async def add(
        self,
        interaction: Interaction,
        name: Text,
        count: int | None = None,
        *,
        stats: StatBlock,
        hidden: bool = False,
    ) -> None:
        """Add creatures to the encounter."""
        await adding.add(interaction, name, count, stats, hidden=hidden)

    @app_commands.command()
    @server_only
    @options(
        target=TARGET,
        amount=AMOUNT,
        save="A save for half, such as dex 14 or breath; or dex 14 negates",
        ignore_armor="Armor stops none of it",
    )
    async def damage(
        self,
        interaction: Interaction,
        target: Text,
        amount: Text,
        save: Text | None = None,
        ignore_armor: bool = False,
    ) -> None:
        """Deal damage, and roll any morale tests that it sets off."""
        harm = read_harm(amount, save, await saved_for(interaction, amount))
        user = interaction.user.id
        damage = actions.Damage(target, harm, ignore_armor, new_key(), _comment(amount), by=user)
        await perform(interaction, damage)

    @app_commands.command()
    @server_only
    @options(
        target=TARGET,
        amount=AMOUNT._replace(description="A number, dice, a saved roll, or full"),
        temporary="Temporary hit points, which do not stack",
    )
    async def heal(
        self, interaction: Interaction, target: Text, amount: Text, temporary: bool = False
    ) -> None:
        """Restore hit points. This raises the down, but never the killed."""
        user, saved = interaction.user.id, await saved_for(interaction, amount)
        own = health.called((await encounter_of(interaction)).state, user, amount)
        words = words_beside(amount)
        is_taken = temporary or fold(words) in ("full", *map(fold, saved))
        if own and not is_taken and re.match(r"\s*(?!d\d)[^\W\d]", amount):
            healer, using = (own[0].id,), own[1].name
            if not fold(using).startswith(fold(amount)):
                raise RuleError(
                    f"Give {using} alone, or after a number. {health.FOR_A_HIGHER_SLOT}"
                )
            await perform(interaction, actions.Attack(new_key(), target, using, healer, by=user))
        else:
            healing = read_healing(amount, saved)
            words = read_words(words)
            heal = actions.Heal(target, healing, temporary, words, _comment(amount), by=user)
            await perform(interaction, heal)

    @app_commands.command()
    @server_only
    @options(target=TARGET, state="What it is now")
    async def status(self, interaction: Interaction, target: Text, state: State) -> None:
        """Set a creature's state by hand."""
        status = cast(actions.OtherState, state) if state in _OTHER_STATES else Status(state)
        await perform(interaction, actions.SetStatus(target, status, by=interaction.user.id))

    @app_commands.command()
    @server_only
    @options(
        target=TARGET,
        name="A new name",
        hp="Its hit points now",
        hidden=_HIDDEN,
        max_hp="Its most hit points",
    )
    @stat_options(without=("hp",))
    async def edit(
        self,
        interaction: Interaction,
        target: Text,
        name: Text | None = None,
        hp: Text | None = None,
        *,
        stats: StatBlock,
        hidden: bool | None = None,
        max_hp: int | None = None,
    ) -> None:
        """Change a creature, or your own character."""
        await refuse_table(interaction, hp)
        points = read_hit_points(hp, least=0) if hp else None
        change = actions.Edit(target, stats, name, points, max_hp, hidden, by=interaction.user.id)
        await perform(interaction, change)

    @app_commands.command()
    @server_only
    @options(target=TARGET)
    async def remove(self, interaction: Interaction, target: Text) -> None:
        """Take a creature, or your own character, out of the encounter. This is not a death."""
        await perform(interaction, actions.Remove(target, by=interaction.user.id))

    @app_commands.command()
    @server_only
    @options(
        target=TARGET._replace(complete=completions.combatants),
        name=Option("The condition, such as Poisoned", completions.effects),
        does="What it does, if the game doesn't know it: +1d4 attacks, dis dex saves, resist fire",
        until="When it ends: save wis 13, damaged, used, next go, 10 minutes, rest",
        turns="How long it lasts",
        remove="End it now",
        hidden="Only referees see it",
    )
    async def effect(
        self,
        interaction: Interaction,
        target: Text,
        name: Text,
        does: Text | None = None,
        until: Text | None = None,
        turns: int | None = None,
        remove: bool = False,
        hidden: bool = False,
    ) -> None:
        """Put on a condition or a spell, which changes rolls and ends by itself."""
        user = interaction.user.id
        if not remove:
            effect = read_options(name, does, until, turns)
            await perform(interaction, actions.SetEffect(target, effect, hidden, by=user))
        elif does or until or turns is not None:
            raise RuleError("To end an effect, give only its name.")
        else:
            await perform(interaction, actions.EndEffect(target, name, by=user))
