"""The map as a PNG. Only the worker imports this.

A side has a shape as well as a color, and each mark has a sign, so nothing is told by color alone.
"""

import io
import math
import zlib
from collections.abc import Iterator, Mapping

from PIL import Image, ImageDraw

from bot.table.views.map import Tokens
from bot.table.views.map.layout import WIDTH, Arrow, Pixel, Stack, towards
from bot.table.views.map.lettering import LINE, TEXT, font, width_of
from bot.table.views.map.plan import CHARGING, INEDIBLE, KEY_INDENT, STARVING, Entry, Label, Plan
from rules.siege import SOLID_STYLES

_GROUND, _FIELD, _LINES, _DIM, _INK = "#1e1f22", "#2b2d31", "#45484f", "#b5bac1", "#f2f3f5"
_ALARM = "#ff6b5e"
_COLORS = ("#ffb454", "#7aa2ff", "#7fdca4", "#e9a0e0", "#f4f47a")
# Corners, rotation and size: a circle, a square, a diamond, a hexagon and a pentagon.
_SHAPES = ((32, 0, 1.0), (4, 0, 1.25), (4, 45, 1.25), (6, 0, 1.12), (5, 36, 1.18))


def draw(tokens: Tokens, styles: Mapping[str, int]) -> bytes:
    plan = Plan(tokens)
    (_, last_line), _ = plan.key[-1]
    image = Image.new("RGB", (WIDTH, round(last_line) + LINE), _GROUND)
    pen = _Pen(ImageDraw.Draw(image), plan, styles)
    pen.rule()
    # From the bottom up, so that what is drawn later can hide nothing that must be read.
    for arrow in plan.arrows:
        pen.shaft(arrow)
    for label in plan.labels:
        pen.leader(label)
    for label in plan.labels:
        pen.label(label)
    for stack in reversed(plan.stacks):
        pen.stack(stack)
    for arrow in plan.arrows:
        pen.arrowhead(arrow)
    for stack in plan.stacks:
        pen.signs(stack)
    for at, entry in plan.key:
        pen.key_entry(at, entry)
    png = io.BytesIO()
    image.save(png, "PNG", compress_type=zlib.Z_RLE)
    return png.getvalue()


class _Pen:
    def __init__(self, canvas: ImageDraw.ImageDraw, plan: Plan, styles: Mapping[str, int]) -> None:
        self._canvas, self._plan, self._styles = canvas, plan, styles
        self._radius = plan.grid.radius
        self._badge_radius = max(7, self._radius // 2 + 1)

    def rule(self) -> None:
        canvas, grid, box = self._canvas, self._plan.grid, self._plan.grid.box
        canvas.rectangle(box, _FIELD)
        for line, at, labels in grid.rulings(0):
            canvas.line([(line, box.top), (line, box.bottom)], _LINES, 2)
            for row, label in enumerate(labels):
                if at + width_of(label) / 2 < WIDTH:
                    canvas.text((at, box.top - 8 - row * LINE), label, _DIM, font(), "ms")
        for line, at, (label,) in grid.rulings(1):
            if line < box.bottom:
                canvas.line([(box.left, line), (box.right, line)], _LINES, 2)
            if at + TEXT / 2 < box.bottom:
                canvas.text((box.left - 6, at), label, _DIM, font(), "rm")

    def _color(self, side: str) -> str:
        return _COLORS[self._styles[side] % SOLID_STYLES]

    def _shape(self, at: Pixel, side: str, radius: float) -> None:
        corners, rotation, size = _SHAPES[self._styles[side] % SOLID_STYLES]
        self._canvas.regular_polygon((*at, radius * size + 2), corners, rotation, _GROUND)
        self._canvas.regular_polygon((*at, radius * size), corners, rotation, self._color(side))
        if self._styles[side] >= SOLID_STYLES:
            self._canvas.regular_polygon((*at, radius * size - 5), corners, rotation, _GROUND)

    def _number(self, at: Pixel, side: str, text: str, size: int) -> None:
        """Write on a shape. The outline keeps it legible where it overhangs."""
        is_hollow = self._styles[side] >= SOLID_STYLES
        ink, outline = (_INK, _GROUND) if is_hollow else (_GROUND, self._color(side))
        bold = font(size, bold=True)
        self._canvas.text(at, text, ink, bold, "mm", stroke_width=2, stroke_fill=outline)

    def _badge(self, at: Pixel, sign: str, radius: int) -> None:
        self._canvas.circle(at, radius, _INK, _GROUND, 2)
        self._canvas.text(at, sign, _GROUND, font(2 * radius - 4, bold=True), "mm")

    def _badges(self, stack: Stack) -> Iterator[tuple[Pixel, str]]:
        (x, y), top, corner = stack.at, stack.tokens[0], 0.9 * self._radius
        if top.starving:
            yield (x - corner, y - corner), STARVING
        if top.inedible:
            yield (x + corner, y - corner), INEDIBLE

    def stack(self, stack: Stack) -> None:
        (x, y), radius = stack.at, self._radius
        if stack.tokens[0].uncontrolled:
            self._canvas.circle(stack.at, radius + 9, outline=_ALARM, width=5)
        for depth, token in reversed(list(enumerate(stack.tokens[:3]))):
            self._shape((x + depth * radius / 3, y + depth * radius / 3), token.side, radius)

    def signs(self, stack: Stack) -> None:
        """Mark a token, and give it its number or its figures. A pile has its count."""
        for at, sign in self._badges(stack):
            self._badge(at, sign, self._badge_radius)
        top, count = stack.tokens[0], len(stack.tokens)
        text = f"×{count}" if count > 1 else self._plan.numbers.get(top, str(top.figures))
        if len(text) <= 3 and not self._plan.crowded:
            size = min(TEXT, self._radius + 2)
            self._number(stack.at, top.side, text, size if len(text) < 3 else size - 5)

    def leader(self, label: Label) -> None:
        at, side = label.stack.at, label.stack.tokens[0].side
        self._canvas.line([at, label.box.nearest_to(at)], self._color(side), 4)

    def label(self, label: Label) -> None:
        color = self._color(label.stack.tokens[0].side)
        self._canvas.rounded_rectangle(label.box, 6, _GROUND, color, 2)
        for row, line in enumerate(label.lines):
            at = label.box.left + 5, label.box.top + LINE * (row + 0.5)
            self._canvas.text(at, line, _INK, font(), "lm")

    def _tip(self, arrow: Arrow) -> Pixel:
        """An arrow ends on its prey's edge, or short of a mark that is in its way."""
        start, end = arrow.hunter.at, arrow.prey.at
        tip, reach = towards(end, start, self._radius - 6), self._badge_radius + 6
        for at, _ in self._badges(arrow.prey):
            if math.dist(at, towards(end, start, math.dist(at, end))) < reach:
                tip = towards(end, start, math.dist(at, end) + self._badge_radius - 2)
        return tip

    def shaft(self, arrow: Arrow) -> None:
        start = arrow.hunter.at
        self._canvas.line([start, towards(self._tip(arrow), start, 18)], _ALARM, 7)

    def arrowhead(self, arrow: Arrow) -> None:
        tip = self._tip(arrow)
        head = [tip, *(towards(tip, arrow.hunter.at, 26, turn) for turn in (0.5, -0.5))]
        self._canvas.polygon(head, _ALARM, _GROUND)

    def key_entry(self, at: Pixel, entry: Entry) -> None:
        if entry.side is not None:
            self._shape(at, entry.side, 16 if entry.sign else 13)
            self._number(at, entry.side, entry.sign, 20)
        elif entry.sign == CHARGING:
            self._canvas.text(at, entry.sign, _ALARM, font(34), "mm")
        else:
            self._badge(at, entry.sign, 13)
        self._canvas.text((at[0] + KEY_INDENT, at[1]), entry.words, _INK, font(), "lm")
