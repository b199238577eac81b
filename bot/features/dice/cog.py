"""/roll and /saved."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, TypeVar

from discord import app_commands

from bot.discord.answers import send, update
from bot.discord.options import Option, options
from bot.discord.press import Press
from bot.discord.reply import ID_ROOM, Tone, reply
from bot.discord.routing import on_press
from bot.discord.text import escape
from bot.features.dice import buttons
from bot.features.dice.passages import passage_reply
from bot.features.dice.views import saved_reply
from bot.store.database import StorageError
from bot.table import completions
from bot.table.buttons import AddToFight, RollCheck, RollOwn, Show
from bot.table.client import Cog
from bot.table.context import Interaction, keep_for_button, rng_of, state_here
from bot.table.options import SHOW, Text
from bot.table.own_rolls import own_roll, own_roll_instead, unrivalled
from bot.table.play import perform
from bot.table.rolls import ask_which, names_for, refuse_taken
from bot.table.views.dice import label, roll_reply
from bot.table.visibility import present
from rules import RuleError
from rules.bestiary import Band, Lookup
from rules.core.names import pick_whole
from rules.core.values import replace
from rules.dice import (
    Pushable,
    Question,
    Result,
    is_notation,
    parse,
    push,
    pushable,
    roll_each,
    roll_name,
)
from rules.encounter import actions
from rules.encounter.party.own_rolls import OwnRoll
from rules.tables import NO_NAMES, OwnNames, Told, band_in, column_choices, results_in, tell

RollPress = TypeVar("RollPress", buttons.Roll, RollOwn)

DICE = Option(
    "A roll such as 1d20+5, 4d6kh3, 3/12 or coc 60, a check, a saved roll, or a table",
    completions.rolls,
)
_STORED = "~"  # marks a token in a button's id
_MOST_OFFERS = 5
_read_check = lru_cache(maxsize=256)(parse)  # a character's are the same all evening


async def _fitting(interaction: Interaction, press: RollPress) -> RollPress:
    """Return the press, with a token for its roll if that is too long for an id."""
    if len(press.id) <= ID_ROOM and not press.dice.startswith(_STORED):
        return press
    return replace(press, dice=_STORED + await keep_for_button(interaction, press.dice))


async def _text_of(interaction: Interaction, press: buttons.Roll | RollOwn) -> str:
    if not press.dice.startswith(_STORED):
        return press.dice
    return await interaction.client.store.button_data.get(press.dice.removeprefix(_STORED), str)


async def _roll_button(interaction: Interaction, show: Show, text: str) -> buttons.Roll:
    return await _fitting(interaction, buttons.Roll(show, text.strip()))


async def _offers(interaction: Interaction, text: str, results: list[Result]) -> dict[str, Press]:
    """Return Again, the other things that the roll could have meant, and Push."""
    rolls = {"Again": text}
    for result in results:
        for each in result.statement.alternatives:
            rolls[label(each)] = each.text
    offers: dict[str, Press] = {}
    try:
        for name in islice(rolls, _MOST_OFFERS):
            offers[name] = await _roll_button(interaction, "everyone", rolls[name])
        return offers | await _pushes(interaction, results)
    except StorageError:  # the roll matters more than its buttons
        return offers


async def _pushes(interaction: Interaction, results: Sequence[Result]) -> dict[str, Press]:
    offers: dict[str, Press] = {}
    for number, result in enumerate(results, 1):
        if len(offers) < _MOST_OFFERS and (lying := pushable(result)):
            token = await keep_for_button(interaction, lying)
            name = f"Push roll {number}" if len(results) > 1 else "Push"
            offers[name] = buttons.Push("everyone", interaction.user.id, token)
    return offers


async def _band(interaction: Interaction, told: Told) -> Band | None:
    """Return the creatures that a table has given to a referee of this channel's fight."""
    user, state = interaction.user.id, await state_here(interaction)
    if not state or user not in state.referees:
        return None
    return await interaction.client.store.bestiaries.consult(
        user, lambda own: band_in(told, Lookup(own, state.rules))
    )


async def _tell(interaction: Interaction, passage: str, names: OwnNames, show: Show) -> None:
    """Roll a sentence or a table, or ask which of the table's columns."""
    user = interaction.user.id
    open_table = await interaction.client.store.tables.opener(user)
    if choices := column_choices(passage, names, open_table):
        await ask_which(interaction, Question(choices), partial(_roll_button, interaction, show))
        return
    told = tell(passage, names, open_table, rng_of(interaction))
    offers: dict[str, Press] = {}
    band = None
    with suppress(StorageError):
        offers["Again"] = await _fitting(interaction, RollOwn("everyone", user, passage))
        offers |= await _pushes(interaction, results_in(told))
        if band := await _band(interaction, told):
            token = await keep_for_button(interaction, band.text)
            offers["Add to fight"] = AddToFight(user, token, band.is_sure)
    await present(interaction, passage_reply(told, offers, band), show)


async def roll_dice(interaction: Interaction, text: str, show: Show, *, typed: bool) -> None:
    if own := await unrivalled(interaction, text):
        await _roll_check(interaction, text, own, show)
        return
    # A button's text stands by itself, whatever the presser has saved.
    names = await names_for(interaction, text) if typed or not is_notation(text) else NO_NAMES
    try:
        reading = names.passage(text) or names.read(text)
    except RuleError as refusal:
        if names is NO_NAMES:
            raise
        own = await own_roll_instead(interaction, text, refusal)
        await _roll_check(interaction, text, own, show)
        return
    if isinstance(reading, Question):
        await ask_which(interaction, reading, partial(_roll_button, interaction, show))
    elif isinstance(reading, str):
        await _tell(interaction, reading, names, show)
    else:
        results: list[Result] = []
        for each in roll_each(reading.statements, rng_of(interaction)):
            if results:  # fifty long sums at once would hold up other channels
                await asyncio.sleep(0)
            results.append(each)
        offers = await _offers(interaction, reading.text, results)
        result = roll_reply(results, offers)
        if names.saved and not is_notation(text) and (remark := await _shadowed(interaction, text)):
            result = replace(result, cards=(replace(result.cards[0], footer=remark),))
        await present(interaction, result, show)


async def _shadowed(interaction: Interaction, text: str) -> str:
    with suppress(RuleError):
        if own := await own_roll(interaction, text):
            return (
                f"This is your saved roll. Remove it to use the one on {own.creature.name}'s sheet"
            )
    return ""


async def _roll_check(interaction: Interaction, text: str, own: OwnRoll, show: Show) -> None:
    user, offers = interaction.user.id, {}
    results = list(roll_each(_read_check(own.text), rng_of(interaction)))
    with suppress(StorageError):
        offers["Again"] = await _fitting(interaction, RollCheck("everyone", user, text))
    await present(interaction, roll_reply(results, offers), show)
    if own.uses_up:
        await perform(interaction, actions.UseUp(own.creature.id, own.uses_up, by=user))


@on_press(RollCheck)
async def check_pressed(interaction: Interaction, press: RollCheck) -> None:
    _require_owner(interaction, press)
    text = await _text_of(interaction, press)
    if not (own := await own_roll(interaction, text)):
        raise RuleError("Your character no longer has that check. Use /edit checks.")
    await _roll_check(interaction, text, own, press.show)


def _require_owner(interaction: Interaction, press: RollOwn) -> None:
    if interaction.user.id != press.owner:
        raise RuleError("Only the one who rolled that can roll it again. Use /roll.")


@on_press(buttons.Roll)
async def roll_pressed(interaction: Interaction, press: buttons.Roll) -> None:
    await roll_dice(interaction, await _text_of(interaction, press), press.show, typed=False)


@on_press(RollOwn)
async def own_roll_pressed(interaction: Interaction, press: RollOwn) -> None:
    _require_owner(interaction, press)
    await roll_dice(interaction, await _text_of(interaction, press), press.show, typed=True)


@on_press(buttons.Push)
async def push_pressed(interaction: Interaction, press: buttons.Push) -> None:
    if interaction.user.id != press.roller:
        raise RuleError("Only the one who rolled that can push it.")
    button_data = interaction.client.store.button_data
    async with button_data.use(
        press.token, Pushable, "That roll has been pushed already."
    ) as lying:
        await present(interaction, roll_reply([push(lying, rng_of(interaction))], {}), press.show)


class Unsaved(NamedTuple):
    """One reading of a roll to save, and what it would replace when the question was asked."""

    name: str
    text: str
    replaces: str | None = None


async def save(interaction: Interaction, name: str, text: str) -> None:
    async def save_as(settled: str) -> buttons.SaveRoll:
        return buttons.SaveRoll(await keep_for_button(interaction, Unsaved(name, settled, before)))

    name, rolls = roll_name(name), interaction.client.store.saved_rolls
    before = await rolls.get(interaction.user.id, name)
    await refuse_taken(interaction, name, interaction.client.store.tables, "table")
    names = await names_for(interaction, text := text.strip())
    reading = names.passage(text) or names.read(text)
    if isinstance(reading, Question):
        await ask_which(interaction, reading, save_as)
        return
    text = reading if isinstance(reading, str) else reading.text
    await rolls.put(interaction.user.id, {name: text})
    body = escape(text) + (f"\nIt was {escape(before)}" if before and before != text else "")
    await send(interaction, reply(f"💾 Saved {escape(name)}", body, Tone.GOOD), private=True)


@on_press(buttons.SaveRoll)
async def save_pressed(interaction: Interaction, press: buttons.SaveRoll) -> None:
    store = interaction.client.store
    name, text, replaces = await store.button_data.get(press.token, Unsaved)
    if await store.saved_rolls.get(interaction.user.id, name) != replaces:
        raise RuleError(
            f"That question is out of date, as “{name}” has been changed since. "
            "Use /saved add again."
        )
    await save(interaction, name, text)


@on_press(buttons.SavedPage)
async def turn_page(interaction: Interaction, press: buttons.SavedPage) -> None:
    rolls = await interaction.client.store.saved_rolls.all(interaction.user.id)
    await update(interaction, saved_reply(rolls, press.page, interaction.user.id))


class Dice(Cog):
    saved = app_commands.Group(name="saved", description="Your own named rolls")

    @app_commands.command()
    @options(dice=DICE, show=SHOW)
    async def roll(self, interaction: Interaction, dice: Text, show: Show = "everyone") -> None:
        """Roll dice."""
        await roll_dice(interaction, dice, show, typed=True)

    @saved.command()
    @options(name="What to call it, such as sword", dice="The roll, such as 1d8+3")
    async def add(self, interaction: Interaction, name: Text, dice: Text) -> None:
        """Save a roll under a name, for use in every server."""
        await save(interaction, name, dice)

    @saved.command(name="list")
    async def list_saved(self, interaction: Interaction) -> None:
        """List your saved rolls."""
        rolls = await self.bot.store.saved_rolls.all(interaction.user.id)
        await send(interaction, saved_reply(rolls, 0, interaction.user.id), private=True)

    @saved.command()
    @options(name=Option("The saved roll", completions.saved_rolls))
    async def remove(self, interaction: Interaction, name: Text) -> None:
        """Delete a saved roll."""
        rolls = await self.bot.store.saved_rolls.all(interaction.user.id)
        name = pick_whole(name, {each: each for each in rolls}, "saved roll")
        await self.bot.store.saved_rolls.remove(interaction.user.id, name)
        gone = reply(f"🗑️ Removed {escape(name)}", f"It was {escape(rolls[name])}", Tone.QUIET)
        await send(interaction, gone, private=True)
