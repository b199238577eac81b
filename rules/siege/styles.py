"""Which mark each side has on the map."""

import zlib
from collections.abc import Mapping

SOLID_STYLES = 5  # and as many hollow ones, for the sides after those


def styles_of(sides: set[str], before: Mapping[str, int]) -> dict[str, int]:
    """Give each side a style: the one that it had, or the first free from where its name points."""
    styles = {side: style for side, style in before.items() if side in sides}
    for side in sorted(sides - styles.keys()):
        first = zlib.crc32(side.encode())
        solid = [(first + step) % SOLID_STYLES for step in range(SOLID_STYLES)]
        choices = solid + [each + SOLID_STYLES for each in solid]
        styles[side] = next(each for each in choices if each not in styles.values())
    return styles
