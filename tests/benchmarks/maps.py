"""How long a siege's map takes to draw."""

import timeit
from statistics import median

from bot.table.views.map import Token
from bot.table.views.map.jobs import draw_map
from rules.siege import styles_of


def token(name, side, figures, position, marks="", prey=None):
    return Token(name, side, figures, position, "!" in marks, "x" in marks, bool(prey), prey)


TWELVE = (
    token("Wolf riders", "Goblins", 24, "E4", "!", "Elf archers"),
    token("War dogs", "Goblins", 12, "C5", "!", "Goblin spears"),
    token("Ogres", "Goblins", 6, "D2", "!"),
    token("Trolls", "Goblins", 4, "E3", "!x"),
    token("Goblin spears", "Goblins", 120, "B4", "!"),
    token("Boar riders", "Goblins", 16, "B2", "!"),
    token("Elf archers", "Elves", 30, "H6"),
    token("Elf spears", "Elves", 40, "I4"),
    token("Stag knights", "Elves", 12, "K2"),
    token("Stone golems", "Elves", 3, "G5", "x"),
    token("Baggage mules", "Elves", 20, "L8"),
    token("Dwarf sappers", "Dwarves", 18, "F8"),
)


def at(*positions):
    return tuple(t._replace(position=p) for t, p in zip(TWELVE, positions, strict=False))


FIELDS = {
    "12 units": TWELVE,
    "stacked": at(*["C3"] * 5, "D3", "F5", "F5", "G5", "G6", "G6", "D4"),
    "one far off": (*TWELVE[:-1], TWELVE[-1]._replace(position="BZ140")),
    "decimal and negative": at(
        "-1.5,0.25", "-3,-2", "0,0", "0.1,0.1", "-4.75,1", "2,-2.5", "3.5,2"
    ),
    "two ranks": at(*[f"{column}{row}" for row in (4, 5) for column in "BCDEFG"]),
    "40 units": tuple(
        token(
            f"{('Goblin wolf riders', 'Elf archers')[n // 20]} {n % 20 + 1}",
            ("Goblins", "Elves")[n // 20],
            n + 1,
            f"{chr(ord('A') + n * 3 % 13)}{n // 4 + 1}",
            "!" * (n < 20),
            "Elf archers 9" if n == 5 else None,
        )
        for n in range(40)
    ),
    "200 units": tuple(
        token(
            f"Pack {n}",
            f"Side {n // 20}",
            n + 1,
            f"{n * 7 % 31},{n * 11 % 23}",
            "!" * (n < 60),
            f"Pack {n + 9}" if n % 25 == 0 else None,
        )
        for n in range(200)
    ),
}


def drawn(tokens):
    return draw_map(tokens, styles_of({each.side for each in tokens}, {}))


def maps():
    print("\nDrawing a map, median of 21")
    for name, tokens in FIELDS.items():
        picture = drawn(tokens)
        seconds = median(timeit.repeat(lambda tokens=tokens: drawn(tokens), number=1, repeat=21))
        print(f"{name}: {seconds * 1000:.1f} ms, {len(picture.data) // 1024} KB")
