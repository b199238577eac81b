"""/morale and /cornered: for a rating, which tracks nothing, or for creatures of the encounter."""

from collections.abc import Sequence
from contextlib import suppress

from discord import app_commands

from bot.discord.answers import send
from bot.discord.options import Option, options
from bot.discord.press import Press
from bot.discord.reply import PAGE
from bot.discord.routing import on_press
from bot.features.morale import buttons
from bot.features.morale.views import cornered_reply, tests_reply, untracked_reply, which_reply
from bot.table import completions
from bot.table.buttons import Show
from bot.table.client import Cog
from bot.table.context import Interaction, encounter_of, game_here, rng_of, state_here
from bot.table.options import METHOD, MODIFIER, SHOW, MethodName, Modifier, Text
from bot.table.play import perform
from bot.table.visibility import present
from bot.table.withheld import require_open
from rules import RuleError, morale, subjects
from rules.bestiary import Lookup
from rules.core import limits
from rules.core.names import NotFoundError, tidy
from rules.encounter import actions
from rules.encounter.state import Unit
from rules.morale import Conditions, Method, Rating, parse_rating

WHO = Option(
    "A rating such as Cowardly or ML 8, a bestiary name, or creatures of the encounter",
    completions.morale_subjects,
)


async def _untracked(interaction: Interaction, who: str) -> Rating | None:
    """Return the rating that `who` stands for, or None if it names creatures of the encounter."""
    try:
        return subjects.of_morale(who, await state_here(interaction), interaction.user.id)
    except NotFoundError:
        return await _of_entry(interaction, who)


async def _of_entry(interaction: Interaction, who: str) -> Rating:
    bestiaries, user = interaction.client.store.bestiaries, interaction.user.id
    names, game = await bestiaries.names(user), await game_here(interaction)
    entry = await bestiaries.consult(
        user, lambda own: subjects.rated_entry(who, names, Lookup(own, game))
    )
    await require_open(interaction, entry.name)
    if not (rating := entry.given.get("morale")):
        raise RuleError(
            f"{entry.name} has no morale rating, so it never tests. "
            "Give it one with /bestiary save."
        )
    return parse_rating(str(rating))


async def _tell_of_namesakes(interaction: Interaction, who: str) -> None:
    """/damage would have taken "bear" for the Cave bear, so this must not seem to have."""
    if here := subjects.creatures_begun(who, await state_here(interaction), interaction.user.id):
        await send(interaction, untracked_reply([each.name for each in here]), private=True)


async def test(
    interaction: Interaction, rating: Rating, count: int, conditions: Conditions, show: Show
) -> None:
    rng = rng_of(interaction)
    made = [morale.test(rating, conditions, rng) for _ in range(count)]
    await present(interaction, tests_reply(rating, conditions, made), show)


@on_press(buttons.TestMorale)
async def test_pressed(interaction: Interaction, press: buttons.TestMorale) -> None:
    conditions = Conditions.called(press.method, press.modifier)
    await test(interaction, parse_rating(press.rating), press.count, conditions, press.show)


@on_press(buttons.Corner)
async def corner(interaction: Interaction, press: buttons.Corner) -> None:
    cornering = morale.corner(parse_rating(press.rating), rng_of(interaction))
    await present(interaction, cornered_reply(cornering), press.show)


async def _ask_which(
    interaction: Interaction,
    who: str,
    units: Sequence[Unit],
    count: int,
    conditions: Conditions,
    show: Show,
) -> None:
    """Part of a unit's name may as well be a creature of the bestiary."""
    encounter, modifier = await encounter_of(interaction), conditions.points
    readings: dict[str, Press] = {
        each.name: buttons.CheckUnit(show, encounter.id, each.id, modifier) for each in units[:PAGE]
    }
    with suppress(RuleError):  # the bestiary has no such rating to give
        rating = str(await _of_entry(interaction, who))
        untracked = buttons.TestMorale(show, count, conditions.method, modifier, rating)
        readings[f"The bestiary's {tidy(who)}"] = untracked
    await send(interaction, which_reply(who, readings), private=True)


@on_press(buttons.CheckUnit)
async def check_unit(interaction: Interaction, press: buttons.CheckUnit) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    check = actions.UnitMorale((press.unit,), press.modifier, by=interaction.user.id)
    await perform(interaction, check, encounter=encounter, show=press.show)


class Morale(Cog):
    @app_commands.command()
    @options(who=WHO, count="How many tests", method=METHOD, modifier=MODIFIER, show=SHOW)
    async def morale(
        self,
        interaction: Interaction,
        who: Text,
        count: app_commands.Range[int, 1, limits.COMBATANTS] = 1,
        method: MethodName | None = None,
        modifier: Modifier = 0,
        show: Show = "everyone",
    ) -> None:
        """Test morale: does it fight on, or flee?"""
        state, user = await state_here(interaction), interaction.user.id
        chosen = Method(method) if method else None
        conditions = Conditions.called(chosen or (state.method if state else Method.TEST), modifier)
        try:
            rating = subjects.of_morale(who, state, user)
        except NotFoundError:
            if units := subjects.units_begun(who, state):
                await _ask_which(interaction, who, units, count, conditions, show)
                return
            rating = await _of_entry(interaction, who)
        if rating:
            await test(interaction, rating, count, conditions, show)
            await _tell_of_namesakes(interaction, who)
        elif count > 1:
            raise RuleError("Creatures of the encounter each test once, so leave out count.")
        else:
            await perform(
                interaction, actions.CallMorale(who, chosen, modifier, by=user), show=show
            )

    @app_commands.command()
    @options(who=WHO, show=SHOW)
    async def cornered(self, interaction: Interaction, who: Text, show: Show = "everyone") -> None:
        """See what a fleeing creature does when it cannot run."""
        if rating := await _untracked(interaction, who):
            await corner(interaction, buttons.Corner(show, str(rating)))
            await _tell_of_namesakes(interaction, who)
        else:
            await perform(interaction, actions.Corner(who, by=interaction.user.id), show=show)
