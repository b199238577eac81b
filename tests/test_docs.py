"""The manual says what the bot does."""

import doctest
import re
from contextlib import closing
from pathlib import Path

import pytest
from discord import app_commands

from bot.app import COGS, Mettle
from bot.features.help.views import NOTATION
from bot.store.database import MEMORY, Database
from rules import importing
from rules.core import limits
from rules.dice import AmbiguousRollError, roll
from rules.games import GAMES, NO_GAME
from rules.importing import characters
from rules.odds import distribution
from rules.stats import known_effects, read_attacks, read_clauses, read_until
from tests.scripted import seeded

DOCS = Path(__file__).resolve().parents[1] / "docs"


def section(page, heading):
    return (DOCS / page).read_text("utf-8").partition(f"## {heading}\n")[2].partition("\n## ")[0]


def quoted_by_row(text):
    rows = [re.findall(r"`([^`]+)`", line) for line in text.splitlines() if line.startswith("|")]
    assert any(rows)
    return [row for row in rows if row]


async def test_the_command_reference_matches_the_bot():
    with closing(Database(MEMORY)) as database:
        bot = Mettle(database)
        commands = [command for cog in COGS for command in cog(bot).walk_app_commands()]
    signatures = {
        " ".join(
            [f"/{command.qualified_name}"]
            + [each.name if each.required else f"[{each.name}]" for each in command.parameters]
        )
        for command in commands
        if isinstance(command, app_commands.Command)
    }
    rows = quoted_by_row((DOCS / "commands.md").read_text("utf-8"))
    assert {row[0] for row in rows if row[0].startswith("/")} == signatures


def test_the_limits_are_the_codes():
    documented = section("commands.md", "Limits")
    for phrase in [
        f"{limits.ROLL_LENGTH} characters; {limits.DICE:,} dice",
        f"{limits.SIDES:,} sides; {limits.RESULTS} results; nesting {limits.NESTING} deep",
        f"{limits.COMBATANTS} creatures and units; {limits.ENCOUNTER_SIDES} sides",
        f"names of {limits.NAME_LENGTH} characters; {limits.EFFECTS} effects",
        f"{limits.UNDO_STEPS} undo steps; stats up to {limits.STAT:,}",
        f"{limits.SAVED_ROLLS} saved rolls; {limits.BESTIARY_ENTRIES:,} bestiary entries",
    ]:
        assert phrase in documented


def test_every_example_rolls_within_its_odds():
    for row in [*quoted_by_row(section("dice.md", "Notation")), *NOTATION.values()]:
        for example in row:
            assert roll(example, seeded())[0].total in distribution(example.partition(";")[0])


def test_every_question_offers_what_is_listed():
    for typed, *readings in quoted_by_row(section("dice.md", "When Mettle asks")):
        with pytest.raises(AmbiguousRollError) as question:
            roll(typed, seeded())
        assert [reading.text for reading in question.value.readings] == readings


def test_the_stat_blocks_import():
    blocks = section("bestiary.md", "Stat blocks").split("```")[1].removeprefix("text")
    assert [str(entry.hp) for entry in importing.read(blocks).entries] == ["14", "4 (1d8)", "6-9"]


@pytest.mark.parametrize("page", ["architecture.md", "forecast.md"])
def test_the_python_examples_run(page):
    results = doctest.testfile(str(DOCS / page), False, encoding="utf-8")
    assert results.attempted and not results.failed


def test_the_sheet_imports():
    reading = characters.read((DOCS / "characters.md").read_text("utf-8").split("```")[1][4:])
    assert (len(reading.sheet.attacks), reading.passed_over) == (3, ())


def test_each_games_known_effects_are_listed():
    rows = re.findall(r"(?m)^\| (.+) \| (.+) \|$", section("effects.md", "Known names"))
    listed = {game: set(names.split(", ")) for game, names in rows}
    for game in (NO_GAME, *GAMES.values()):
        known = {each.name for each in known_effects(game).values()}
        assert listed["Any, or none"] | listed.get(game.name, set()) == known


def test_the_effects_and_actions_that_are_printed_can_be_read():
    for heading, read in (("What it does", read_clauses), ("When it ends", read_until)):
        for row in quoted_by_row(section("effects.md", heading))[1:]:
            assert all(map(read, row))
    for page, heading in (("attacks.md", "Actions"), ("players.md", "Join")):
        for line in section(page, heading).split("```")[1].splitlines()[1:]:
            assert read_attacks(line)


def test_every_link_leads_to_a_file_and_a_heading():
    for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
            anchors = (re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)
            assert anchor in anchors, f"{page.name} links to {path}#{anchor}"
