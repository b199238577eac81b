"""/character: the characters that a player keeps, and their sheets. Every reply is private."""

from functools import partial

import discord
from discord import app_commands

from bot.discord.answers import send, update
from bot.discord.options import Option, options
from bot.discord.reply import Field, Reply, Tone, reply
from bot.discord.routing import on_press
from bot.discord.text import escape, shorten
from bot.features.kept_characters import buttons, views
from bot.features.kept_characters.jobs import Offer, Unclear, read_sheet
from bot.store.encounters import TrackedEncounter
from bot.table import completions
from bot.table.buttons import ImportSheet, PasteSheet
from bot.table.client import Cog
from bot.table.context import (
    Interaction,
    encounter_here,
    encounter_of,
    game_here,
    keep_for_button,
    new_key,
)
from bot.table.forms import ask, typed
from bot.table.options import Text, read_upload
from bot.table.play import perform
from rules import RuleError
from rules.core.names import fold, pick, pick_whole
from rules.core.values import replace
from rules.encounter import actions
from rules.encounter.state import Creature
from rules.importing import characters
from rules.stats import StatBlock

_NAME = Option("One of your characters", completions.characters)
_NAME_OR_LAST = _NAME._replace(description="One of your characters. Leave it out for your last")
_SHEET = Field("Your sheet", "Name: Rowena\nHP: 14   AC: 15\nAttacks: Sword +4, 1d8+2", long=True)


def _playing(interaction: Interaction, encounter: TrackedEncounter, name: str) -> Creature | None:
    own = (each for each in encounter.state.creatures if each.player == interaction.user.id)
    return next((each for each in own if fold(each.name) == fold(name)), None)


async def _place(interaction: Interaction, name: str) -> tuple[str | None, bool]:
    """Return the id of the channel's encounter, and whether the character is in it."""
    encounter = await encounter_here(interaction)
    return (
        (encounter.id, bool(_playing(interaction, encounter, name))) if encounter else (None, False)
    )


async def _read(
    interaction: Interaction, source: discord.Attachment | bytes, answers: dict[str, str]
) -> Offer | Unclear:
    bot, user = interaction.client, interaction.user.id
    kept, sources = [
        {fold(name): sheet for name, sheet in (await each.all(user)).items()}
        for each in (bot.store.characters, bot.store.characters.sources)
    ]
    job = partial(read_sheet, await game_here(interaction), kept, sources, answers)
    if isinstance(source, bytes):
        return await bot.worker.run(user, job, source)
    return await read_upload(interaction, source, job)


async def _preview(interaction: Interaction, read: Offer | Unclear) -> Reply:
    """Say what an import would do, or ask what it must know. Nothing is saved yet."""
    token = await keep_for_button(interaction, read, is_preview=True)
    if isinstance(read, Unclear):
        return views.question_reply(read.question, token)
    return views.preview_reply(read, token, *await _place(interaction, read.after.name))


@on_press(ImportSheet)
async def posted(interaction: Interaction, press: ImportSheet) -> None:
    data = await interaction.client.store.button_data.get(press.token, bytes)
    await send(
        interaction, await _preview(interaction, await _read(interaction, data, {})), private=True
    )


@on_press(PasteSheet)
async def ask_for_a_sheet(interaction: Interaction, press: PasteSheet) -> None:
    await ask(interaction, buttons.PastedSheet(""), "Import a character", [_SHEET])


@on_press(buttons.PastedSheet)
async def pasted(interaction: Interaction, press: buttons.PastedSheet) -> None:
    read = await _read(interaction, typed(interaction)["text"].encode(errors="replace"), {})
    if not press.token:
        await send(interaction, await _preview(interaction, read), private=True)
        return
    first = await interaction.client.store.button_data.get(press.token, Offer)
    if isinstance(read, Offer) and read.reading.is_export:
        # A correction counts as the player's own change, which the next import keeps.
        reading = replace(first.reading, worked_out=(), left_out=(), passed_over=(), doubts=())
        read = replace(read, reading=reading, source=first.source)
    await update(interaction, await _preview(interaction, read))


@on_press(buttons.CorrectSheet)
async def correct(interaction: Interaction, press: buttons.CorrectSheet) -> None:
    offer = await interaction.client.store.button_data.get(press.token, Offer)
    field = replace(_SHEET, value=characters.write(offer.after))
    await ask(interaction, buttons.PastedSheet(press.token), offer.after.name, [field])


@on_press(buttons.AnswerSheet)
async def answered(interaction: Interaction, press: buttons.AnswerSheet) -> None:
    unclear = await interaction.client.store.button_data.get(press.token, Unclear)
    text, choices, _ = unclear.question
    if press.choice == buttons.ASKS_TO_TYPE:
        field = Field("Your answer", "", note=shorten(text.splitlines()[0], 100))
        await ask(interaction, replace(press, choice=buttons.WAS_TYPED), "Import", [field])
        return
    is_typed = press.choice == buttons.WAS_TYPED
    answer = typed(interaction)["text"] if is_typed else choices[press.choice]
    read = await _read(interaction, unclear.data, unclear.answers | {text: answer})
    await update(interaction, await _preview(interaction, read))


async def _bring(
    interaction: Interaction, id: str, before: StatBlock | None, sheet: StatBlock, wounds: int = 0
) -> None:
    """Join with a kept character or, if they are here, bring them up to date."""
    encounter, user = await encounter_of(interaction, id), interaction.user.id
    stats, done = StatBlock(), views.saved_reply(sheet, is_here=True)
    if here := _playing(interaction, encounter, sheet.name):
        both = (each.as_read_in(encounter.state.rules) for each in (before or StatBlock(), sheet))
        job = partial(characters.to_catch_up, here.sheet, *both)
        stats, unlike = await interaction.client.worker.run(user, job)
        done = views.caught_up_reply(sheet, unlike, id)
        if stats == StatBlock():
            await update(interaction, done)
            return
    action = actions.Join(new_key(), stats, user, sheet, wounds, keeps_place=True, by=user)
    await perform(interaction, action, encounter=encounter, redraw=lambda _: done)
    # The step keeps each stat that it changed whole, with whatever a referee had added to it.
    await interaction.client.store.characters.save(user, sheet)


@on_press(buttons.SaveSheet)
async def confirmed(interaction: Interaction, press: buttons.SaveSheet) -> None:
    store, user = interaction.client.store, interaction.user.id
    async with store.button_data.use(press.token, Offer) as offer:
        if await store.characters.get(user, offer.after.name) not in (offer.before, offer.after):
            raise RuleError(
                f"{offer.after.name} has changed since that preview. Use /character import again."
            )
        await store.characters.save(user, offer.after, offer.source)
        if press.encounter:
            wounds = offer.reading.wounds
            await _bring(interaction, press.encounter, offer.before, offer.after, wounds)
        else:
            await update(interaction, views.saved_reply(offer.after, is_here=False))


@on_press(buttons.Bring)
async def bring(interaction: Interaction, press: buttons.Bring) -> None:
    await _bring(
        interaction, press.encounter, None, await _find(interaction, press.character, whole=True)
    )


async def _find(interaction: Interaction, name: str | None, *, whole: bool = False) -> StatBlock:
    kept, user = interaction.client.store.characters, interaction.user.id
    if name:
        return (pick_whole if whole else pick)(name, await kept.all(user), "character of yours")
    if not (last := await kept.last(user)):
        raise RuleError("Give a name from /character list, or begin with /character import.")
    return last


class KeptCharacters(Cog):
    group = app_commands.Group(name="character", description="The characters that you keep")

    @group.command(name="import")
    @options(
        file="A text sheet, the 5e PDF, or a Foundry or D&D Beyond file. Leave it out to paste"
    )
    async def import_sheet(
        self, interaction: Interaction, file: discord.Attachment | None = None
    ) -> None:
        """Import a character from their sheet, or update them after a level."""
        if file is None:
            await ask_for_a_sheet(interaction, PasteSheet())
        else:
            read = await _read(interaction, file, {})
            await send(interaction, await _preview(interaction, read), private=True)

    @group.command(name="list")
    async def list_characters(self, interaction: Interaction) -> None:
        """List the characters that you keep."""
        kept = await self.bot.store.characters.all(interaction.user.id)
        await send(interaction, views.list_reply(list(kept.values())), private=True)

    @group.command()
    @options(name=_NAME_OR_LAST)
    async def show(self, interaction: Interaction, name: Text | None = None) -> None:
        """See all of a character's stats."""
        sheet = await _find(interaction, name)
        message = views.sheet_reply(sheet, *await _place(interaction, sheet.name))
        await send(interaction, message, private=True)

    @group.command()
    @options(name=_NAME_OR_LAST)
    async def export(self, interaction: Interaction, name: Text | None = None) -> None:
        """Get a character as a text file."""
        await send(interaction, views.export_reply(await _find(interaction, name)), private=True)

    @group.command()
    @options(name=_NAME)
    async def remove(self, interaction: Interaction, name: Text) -> None:
        """Stop keeping a character. They stay in any fight that they are in."""
        sheet = await _find(interaction, name, whole=True)
        await self.bot.store.characters.remove(interaction.user.id, sheet.name)
        gone = reply(f"🗑️ Removed {escape(sheet.name)}", tone=Tone.QUIET)
        await send(interaction, gone, private=True)
