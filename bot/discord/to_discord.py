"""A reply as discord.py wants it."""

import io
from collections.abc import Sequence
from typing import Any

import discord

from bot.discord.press import Press, renewed
from bot.discord.reply import (
    CHOICE_ROOM,
    FORM_TITLE_ROOM,
    LABEL_ROOM,
    ROW,
    Button,
    Card,
    Field,
    Menu,
    Reply,
    Tone,
    fit,
)
from bot.discord.text import escape, shorten

_Json = dict[str, Any]

_LABEL_END = 12
_ROW, _BUTTON, _MENU = 1, 2, 3  # Discord's kinds of component
_STYLES = {"primary": 1, "secondary": 2, "danger": 4}

COLORS = {
    Tone.PLAIN: 0x5865F2,
    Tone.GOOD: 0x3BA55D,
    Tone.UNEASY: 0xE6A23C,
    Tone.BAD: 0xE5534B,
    Tone.QUIET: 0x80848E,
}


class _Embed(discord.Embed):
    """A card as Discord takes it. It is only ever sent, so it needs none of an embed's parts."""

    def __init__(self, card: Card, title: str) -> None:
        self._card, self._title = card, title

    def to_dict(self) -> Any:
        card = self._card
        parts = {
            "title": self._title,
            "description": card.body,
            "author": card.author and {"name": card.author},
            "footer": card.footer and {"text": card.footer},
            "image": card.image and {"url": f"attachment://{card.image}"},
            "color": COLORS[card.tone],
        }
        return {name: part for name, part in parts.items() if part}


def _content_and_embeds(reply: Reply) -> tuple[str, list[_Embed]]:
    """The outcome is the message's own text, which notifications show and nobody can turn off."""
    first, *others = reply.cards
    content, embeds = first.title, [_Embed(each, each.title) for each in others]
    if first.body or first.footer or first.image:
        embeds.insert(0, _Embed(first, title=""))
    elif first.author:
        content += f" · by {escape(first.author)}"
    for user in reply.pings:
        content += f" <@{user}>"
    return content, embeds


def _label(text: str) -> str:
    """Shorten in the middle, since like labels differ at their ends: in a number or a roll."""
    if len(text) <= LABEL_ROOM:
        return text
    return f"{text[: LABEL_ROOM - _LABEL_END - 1]}…{text[-_LABEL_END:]}"


class _Controls(discord.ui.View):
    """Rows as Discord takes them. Presses are routed by id, so they need no items behind them."""

    timeout = None

    def __init__(self, rows: list[list[_Json]]) -> None:
        self._rows = rows

    def to_components(self) -> list[_Json]:
        return [{"type": _ROW, "components": row} for row in self._rows if row]

    def has_components_v2(self) -> bool:
        return False

    def is_dispatchable(self) -> bool:
        return False

    def is_finished(self) -> bool:
        return True  # or discord.py would remember it for ever


def _menu(menu: Menu) -> _Json:
    options = [
        {"label": shorten(each.label, CHOICE_ROOM), "value": each.value, "default": each.selected}
        | ({"description": shorten(each.description, CHOICE_ROOM)} if each.description else {})
        for each in menu.choices
    ]
    return {
        "type": _MENU,
        "custom_id": renewed(menu.id),
        "placeholder": menu.prompt,
        "options": options,
        "min_values": 0,  # or a choice could not be cleared
        "max_values": len(options) if menu.several else 1,
    }


def controls(buttons: Sequence[Button], menus: Sequence[Menu]) -> discord.ui.View:
    """A menu fills a row. A button goes in its own row, or else in the first with room."""
    rows: list[list[_Json]] = [[], [], [], [], []]
    for row, menu in zip(rows, menus, strict=False):
        row.append(_menu(menu))
    with_room = len(menus)
    for button in buttons:
        while button.row is None and len(rows[with_room]) >= ROW:
            with_room += 1
        row = rows[with_room if button.row is None else button.row]
        style, label = _STYLES[button.style], _label(button.label)
        row.append({"type": _BUTTON, "style": style, "label": label, "custom_id": button.id})
    return _Controls(rows)


def same_controls(message: discord.Message) -> discord.ui.View:
    """Return a message's controls as they were drawn, without what was chosen since."""
    view = discord.ui.View.from_message(message, timeout=None)
    for item in view.children:
        if isinstance(item, discord.ui.Select):
            item.custom_id = renewed(item.custom_id)
    view.stop()
    return view


def message(reply: Reply, *, editing: bool = False) -> dict[str, Any]:
    """Return the arguments that send the reply, or that replace a message with it."""
    reply = fit(reply)
    content, embeds = _content_and_embeds(reply)
    arguments: dict[str, Any] = {"content": content, "embeds": embeds}
    if editing or reply.buttons or reply.menus:
        arguments["view"] = controls(reply.buttons, reply.menus)
    if editing or reply.files:
        arguments["attachments" if editing else "files"] = [
            discord.File(io.BytesIO(file.data), file.name, description=file.alt_text or None)
            for file in reply.files
        ]
    # An edit does not inherit the bot's own setting, which allows no mentions.
    if editing or reply.pings:
        users = [discord.Object(user) for user in reply.pings]
        arguments["allowed_mentions"] = discord.AllowedMentions(
            users=users, everyone=False, roles=False
        )
    return arguments


def form(answer: Press, title: str, fields: Sequence[Field]) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=shorten(title, FORM_TITLE_ROOM), custom_id=answer.id)
    for field in fields:
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=field.name,
            style=discord.TextStyle.paragraph if field.long else discord.TextStyle.short,
            placeholder=field.hint,
            default=field.value or None,
            required=field.required,
        )
        note = shorten(field.note, CHOICE_ROOM) or None
        modal.add_item(discord.ui.Label(text=field.label, description=note, component=box))
    modal.stop()  # as with views, its answer is routed by id
    return modal
