"""A player's kept characters, and the preview of an import."""

from collections.abc import Sequence

from bot.discord.reply import Button, Card, File, Reply, Tone, reply
from bot.discord.text import counted, escape
from bot.features.kept_characters import buttons
from bot.features.kept_characters.jobs import Offer
from bot.table.buttons import DropImport
from bot.table.views.imports import preview
from bot.table.views.stats import stat_lines, stat_phrases
from rules.core import limits
from rules.core.values import replace
from rules.importing import characters
from rules.importing.characters import Change, Question
from rules.stats import StatBlock

_FORM_ROOM = 4000
_MOST_CHOICES = 4
_MOST_REMARKS = 6
_NOTES = "Notes, which Mettle does not apply"


def list_reply(sheets: Sequence[StatBlock]) -> Reply:
    short = (each.without("checks", "counters", "notes") for each in sheets)
    lines = [f"**{escape(each.name)}** {' · '.join(stat_phrases(each).values())}" for each in short]
    body = "\n".join(lines) or "Each character that you /join with or import is kept here."
    return reply(f"🧭 {counted(len(sheets), 'character')}", body)


def sheet_reply(sheet: StatBlock, encounter: str | None, is_here: bool) -> Reply:
    label = "Update them here" if is_here else "Join"
    offered = [Button(label, buttons.Bring(encounter, sheet.name).id)] if encounter else []
    return reply(
        f"🧭 {escape(sheet.name)}",
        "\n".join(stat_lines(sheet, notes=_NOTES)),
        Tone.PLAIN,
        *offered,
    )


def export_reply(sheet: StatBlock) -> Reply:
    card = Card(f"🧭 {escape(sheet.name)}", "/character import reads this back.", Tone.QUIET)
    return Reply((card,), files=(File("character.txt", characters.write(sheet).encode()),))


def question_reply(question: Question, token: str) -> Reply:
    title, _, why = escape(question.text).partition("\n")
    offered = [
        Button(choice, buttons.AnswerSheet(token, index).id, "primary")
        for index, choice in enumerate(question.choices[:_MOST_CHOICES])
    ]
    if question.takes_others:
        offered.append(Button("Type it", buttons.AnswerSheet(token, buttons.ASKS_TO_TYPE).id))
    return reply(f"🤔 {title}", why, Tone.UNEASY, *offered)


def _change(change: Change) -> str:
    if change.before and change.after:
        return f"{change.stat}: {change.before} → {change.after}"
    return f"{change.stat}: {'adds' if change.after else 'removes'} {change.after or change.before}"


def preview_reply(offer: Offer, token: str, encounter: str | None, is_here: bool) -> Reply:
    reading, sheet = offer.reading, offer.after
    changes = characters.changes(offer.before, sheet) if offer.before else []
    changes.sort(key=lambda each: bool(each.after))  # a loss must not go unseen
    wounds = [f"{reading.wounds} hp lost, which they bring if they join now"]
    joins = encounter and not is_here
    begin_full = ["Slots and uses begin full. Press Sheet to spend any"] * bool(sheet.counters)
    remarks: dict[str, Sequence[str]] = {
        "❓ May be wrong, so check it": reading.doubts,
        f"Changes: {len(changes)}": list(map(_change, changes)),
        "Wounded": wounds if reading.wounds and joins else [],
        "🧮 Worked out, so check it": [*reading.worked_out, *begin_full * bool(joins)],
        "⚠️ Left out, for you to apply": reading.left_out,
        "Not understood, so passed over": reading.passed_over,
    }
    save = Button("Save", buttons.SaveSheet(token, "").id, "primary")
    offered = [save]
    if encounter:
        label = "Save and update here" if is_here else "Save and join"
        both = Button(label, buttons.SaveSheet(token, encounter).id, "primary")
        offered = [both, replace(save, label="Only save", style="secondary")]
    if len(characters.write(sheet)) <= _FORM_ROOM:
        offered.append(Button("Correct", buttons.CorrectSheet(token).id))
    title = f"🧭 {'Update' if offer.before else 'Import'} {escape(sheet.name)}?"
    title += " Nothing has changed." if offer.before and not changes else ""
    lines = "\n".join(stat_lines(sheet, notes=_NOTES)).splitlines()
    cancel = Button("Cancel", DropImport(token).id)
    return preview(
        title,
        lines,
        remarks,
        *offered,
        cancel,
        most_lines=len(lines),
        most_remarks=_MOST_REMARKS,
        line_room=limits.STAT_LENGTH,
    )


def caught_up_reply(sheet: StatBlock, unlike: Sequence[Change], encounter: str) -> Reply:
    if not unlike:
        return reply(f"🧭 {escape(sheet.name)} is up to date here", tone=Tone.GOOD)
    lines = ["These differ here from your sheet, and were left:", *map(_change, unlike)]
    button = Button("Change these too", buttons.Bring(encounter, sheet.name).id)
    return reply(f"🧭 Saved {escape(sheet.name)}", escape("\n".join(lines)), Tone.UNEASY, button)


def saved_reply(sheet: StatBlock, *, is_here: bool) -> Reply:
    advice = "" if is_here else "To bring them to a table, or update them there: /character show"
    return reply(f"🧭 Saved {escape(sheet.name)}", advice, Tone.GOOD)
