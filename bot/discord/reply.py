"""What a view makes, and the one place where it is fitted to Discord's sizes."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import Literal, TypeVar

from msgspec import Struct

from bot.discord.press import Press
from bot.discord.text import escape, shorten, unescape
from rules.core.values import replace

T = TypeVar("T")

TITLE_ROOM = 256
OUTCOME_ROOM = 700  # of the 2,000 in a message's own text, which has the pings too
BODY_ROOM = 4096
MESSAGE_ROOM = 6000
ID_ROOM = 100
LABEL_ROOM = 38  # as Discord advises; it takes 80
FORM_TITLE_ROOM = 45
CHOICE_ROOM = 100
MOST_CHOICES = 25
MOST_CARDS = 10
MOST_PINGS = 50
ROW = 5  # buttons
LAST_ROW = 4
PAGE = 20

_SHORTEST_CUT_LINE = 200
_SEE_FILE = "*Shortened to fit. The attached file has it all.*"


class Tone(StrEnum):
    """What kind of news a card is. Its color is chosen only when it is sent."""

    PLAIN = "plain"
    GOOD = "good"
    UNEASY = "uneasy"
    BAD = "bad"
    QUIET = "quiet"


class Card(Struct, frozen=True, omit_defaults=True):
    """An outcome and its working. The title and body are Markdown; the others are plain."""

    title: str
    body: str = ""
    tone: Tone = Tone.PLAIN
    author: str = ""
    footer: str = ""
    image: str = ""  # the name of an attached file
    moment: str = ""  # of play, if it says only whose go that is


class Button(Struct, frozen=True, omit_defaults=True):
    label: str
    id: str
    style: Literal["primary", "secondary", "danger"] = "secondary"
    row: int | None = None


class Choice(Struct, frozen=True, omit_defaults=True):
    label: str
    value: str
    description: str = ""
    selected: bool = False


class Menu(Struct, frozen=True):
    id: str
    prompt: str
    choices: tuple[Choice, ...]
    several: bool = False


class Field(Struct, frozen=True):
    """A box in a form."""

    label: str
    hint: str
    name: str = "text"
    value: str = ""
    long: bool = False
    required: bool = True
    note: str = ""


class File(Struct, frozen=True, omit_defaults=True):
    name: str
    data: bytes
    alt_text: str = ""


class Reply(Struct, frozen=True, omit_defaults=True):
    """One message. A private result is stored in this shape, to be shown later as it was."""

    cards: tuple[Card, ...]
    buttons: tuple[Button, ...] = ()
    menus: tuple[Menu, ...] = ()
    files: tuple[File, ...] = ()
    pings: tuple[int, ...] = ()


def reply(title: str, body: str = "", tone: Tone = Tone.PLAIN, *buttons: Button) -> Reply:
    """Make a reply of one card."""
    return Reply((Card(title, body, tone),), buttons)


def refusal(text: str) -> Reply:
    cause, _, advice = escape(text).partition("\n")
    if len(cause) > OUTCOME_ROOM - 3:
        cause, advice = "That didn't work", escape(text)
    return reply(f"⚠️ {cause}", advice, Tone.BAD)


def credited(message: Reply, author: str) -> Reply:
    first, *rest = message.cards
    return replace(message, cards=(replace(first, author=author), *rest))


def paged(
    items: Sequence[T], page: int, turn_to: Callable[[int], Press]
) -> tuple[Sequence[T], tuple[Button, ...], str]:
    """Return one page of the items, the buttons that turn it, and its number in words."""
    pages = max(1, -(-len(items) // PAGE))
    page = min(page, pages - 1)
    turns = {"◀ Previous page": page - 1, "Next page ▶": page + 1}
    buttons = [
        Button(label, turn_to(to).id, row=LAST_ROW)
        for label, to in turns.items()
        if 0 <= to < pages
    ]
    where = f"Page {page + 1} of {pages}" if pages > 1 else ""
    return items[page * PAGE : (page + 1) * PAGE], tuple(buttons), where


def unlike(buttons: Iterable[Button], others: Sequence[Button]) -> list[Button]:
    """Leave out those that could not be told from one of the others."""
    return [each for each in buttons if all(each.label != other.label for other in others)]


def packed(
    buttons: Iterable[Button], last_row: Sequence[Button], menus: Sequence[Menu] = ()
) -> tuple[Button, ...]:
    """Return as many of the buttons as fit, each once, above a row that keeps its place."""
    above = {each.id: replace(each, row=None) for each in buttons}
    for each in last_row:
        above.pop(each.id, None)
    fitting = list(above.values())[: (LAST_ROW - len(menus)) * ROW]
    return (*fitting, *(replace(each, row=LAST_ROW) for each in last_row[:ROW]))


def fit(message: Reply, room: int = MESSAGE_ROOM) -> Reply:
    """Return a reply that Discord accepts. Whatever has to be cut is attached in full."""
    cards: list[Card] = []
    files = message.files
    for card in message.cards:
        if len(card.title) > (title_room := TITLE_ROOM if cards else OUTCOME_ROOM):
            card = replace(card, title=shorten(card.title, title_room))
        room -= len(card.title) + len(card.author) + len(card.footer)
        if len(card.body) > min(room, BODY_ROOM):
            files += (File("in-full.txt", unescape(f"{card.title}\n{card.body}\n").encode()),)
            card = replace(card, body=_cut(card.body, min(room, BODY_ROOM)))
        room -= len(card.body)
        cards.append(card)
    return replace(message, cards=tuple(cards), files=files, pings=message.pings[:MOST_PINGS])


def _cut(body: str, room: int) -> str:
    """Shorten the longest lines first, and then leave out the last ones."""
    lines = body.split("\n")
    room -= len(_SEE_FILE)
    longest = room
    while longest > _SHORTEST_CUT_LINE and sum(min(len(x), longest) + 1 for x in lines) > room:
        longest = longest * 4 // 5
    kept = []
    for line in lines:
        line = shorten(line, longest)
        if (room := room - len(line) - 1) < 0:
            break
        kept.append(line)
    return "\n".join([*kept, _SEE_FILE])
