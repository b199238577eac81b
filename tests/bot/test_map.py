"""The map: when it is drawn, which message has it, and where things go on it."""

import asyncio
import io
import math
import re
import time
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.table import delivery, live_board
from bot.table.views.map import picture
from bot.table.views.map.layout import Box
from bot.table.views.map.plan import Plan
from bot.worker.process import StoppedError
from rules.encounter import actions
from rules.siege import styles_of
from tests.benchmarks.maps import FIELDS, TWELVE, drawn, token
from tests.bot.table import labels


@pytest.fixture
async def field(table):
    """Two units on a map. `drawings` has the positions on each map drawn since."""
    await table.referee("encounter start")
    for name, at in {"Dogs": "A1", "Men": "E5"}.items():
        await table.referee("unit add", name=name, figures=9, intelligence="low", position=at)
    await table.referee("unit edit", unit="Dogs, Men", commander=table.player.actor)
    worker, table.drawings, table.meanwhile = table.env.bot.worker, [], []
    run_free = worker.run_free

    async def watched(job, tokens, styles):
        table.styles = styles
        table.drawings.append([each.position for each in tokens])
        while table.meanwhile:
            await table.meanwhile.pop()()
        return await run_free(job, tokens, styles)

    worker.run_free = watched
    return table


def maps(table):
    """The alt text of every map in the channel, by its message."""
    return {m.id: each.description for m in table.posted for each in m.attachments}


def only_map(table):
    assert list(maps(table)) == [table.board.id]
    return maps(table)[table.board.id]


async def test_the_reply_and_the_board_come_before_the_map(field):
    seen = []

    async def look():
        seen.append((field.posted[-1].content, field.board_text, only_map(field)))

    field.meanwhile.append(look)
    await field.player("move", moves="Dogs B2")
    ((reply, board, old_map),) = seen
    assert "A1 → B2" in reply and "at B2" in board and "at A1" in old_map
    assert "at B2" in only_map(field)


async def test_it_is_not_drawn_again_and_is_only_on_the_live_board(field):
    first = field.board.attachments[0].url
    await field.referee("effect", target="Dogs", name="Shaken")
    await field.player.press(field.board, "Done")
    assert field.board.attachments[0].url == first and "Done" not in labels(field.board)
    await field.referee.press(field.board, "End turn 1")
    assert only_map(field)
    for command in ("next", "undo", "encounter show"):
        await field.referee(command)
        assert only_map(field)
    assert field.drawings == []
    await field.referee("encounter end")
    assert only_map(field)


@pytest.mark.parametrize("restarts", [False, True])
async def test_it_goes_with_the_last_position_and_comes_back_with_undo(field, restarts):
    if restarts:
        await field.restart()
    await field.referee("move", moves="Dogs, Men none")
    assert not maps(field)
    await field.referee.press(field.board, "Undo")
    assert "at E5" in only_map(field)


async def test_it_is_on_nobodys_allowance(field):
    allowance = field.env.bot.worker._allowance
    allowance.charge(field.player.id, 1000)
    debt = allowance._clear_at[field.player.id]
    assert "a lot of odds" in (await field.player("odds", dice="2d6")).refused
    await field.player("move", moves="Dogs B2")
    assert "at B2" in only_map(field)
    assert allowance._clear_at[field.player.id] == debt


async def test_a_refused_upload_takes_the_old_map_off(field, monkeypatch):
    edit = delivery._try_to_edit

    async def refusing_files(*where_and_what):
        return not where_and_what[-1].get("attachments") and await edit(*where_and_what)

    monkeypatch.setattr(delivery, "_try_to_edit", refusing_files)
    await field.player("move", moves="Dogs B2")
    assert "at B2" in field.board_text and not maps(field)


async def test_a_map_that_cannot_be_drawn_takes_the_old_one_off(field):
    async def stop():
        raise StoppedError

    field.meanwhile.append(stop)
    await field.player("move", moves="Dogs B2")
    assert not maps(field)
    await field.referee("effect", target="Dogs", name="Shaken")
    assert "at B2" in only_map(field)


@pytest.mark.parametrize("slow", ["drawing", "upload"])
@pytest.mark.parametrize("overtaker", ["move", "new board", "end"])
async def test_a_slow_map_never_has_the_last_word(field, monkeypatch, slow, overtaker):
    bot, edit, tasks, asked = field.env.bot, delivery._try_to_edit, [], []

    async def overtake():
        if overtaker == "move":
            move = actions.Move([("Dogs", "C3")], by=field.referee.id)
            await bot.store.encounters.apply(fight, move, None, "key")
            await live_board.refresh(asked[0], fight)
        elif overtaker == "new board":
            await live_board.post(asked[0], fight)
        else:
            await bot.store.encounters.end(fight, field.referee.id)
            await live_board.post(asked[0], fight)

    async def be_overtaken():
        tasks.append(asyncio.create_task(overtake()))
        await asyncio.to_thread(time.sleep, 0.3)  # simcord would skip an asyncio.sleep

    async def watched(interaction, posted_by, message, changes):
        asked.append(interaction)
        if slow == "upload" and changes.get("attachments") and not tasks:
            await be_overtaken()
        return await edit(interaction, posted_by, message, changes)

    fight, old = field.fight, field.board
    monkeypatch.setattr(delivery, "_try_to_edit", watched)
    if slow == "drawing":
        field.meanwhile.append(be_overtaken)
    await field.player("move", moves="Dogs B2")
    assert tasks[0].result() is None
    assert ("at C3" if overtaker == "move" else "at B2") in only_map(field)
    assert bool(labels(old)) is (overtaker == "move")


async def test_a_side_keeps_its_style(field):
    for name, side in {"Rats": "Vermin", "Elves": "Fair folk", "Bats": "Vermin"}.items():
        unit = {"figures": 9, "intelligence": "low", "position": "C3"}
        await field.referee("unit add", name=name, side=side, **unit)
    before = field.styles
    await field.referee("unit edit", unit="Dogs", side="Fair folk")
    assert field.styles == before
    await field.referee("unit remove", unit="Rats")
    assert (field.styles, len(field.drawings)) == (before, 5)
    await field.referee("unit remove", unit="Men")
    assert field.styles == {side: before[side] for side in ("Vermin", "Fair folk")}


async def test_a_side_that_took_another_style_keeps_it_after_a_restart(field):
    wanted = next(iter(field.state.styles.values()))
    rival = next(x for x in map("A{}".format, range(99)) if styles_of({x}, {})[x] == wanted)
    unit = {"figures": 9, "intelligence": "low", "position": "C3"}
    await field.referee("unit add", name="Rats", side=rival, **unit)
    drawn = field.styles
    await field.restart()
    assert field.state.styles == drawn != styles_of(set(drawn), {})


def test_a_newcomer_takes_no_style_and_the_first_five_are_solid():
    styles = {}
    for count in range(1, 11):
        before, styles = styles, styles_of({f"Side {-n}" for n in range(count)}, styles)
        assert before.items() <= styles.items()
        assert len(set(styles.values())) == count
        assert max(styles.values()) < (5 if count <= 5 else 10)


def test_a_style_follows_from_the_name():
    both = styles_of({"Goblins", "Elves"}, {})
    assert both == styles_of({"Goblins"}, {}) | styles_of({"Elves"}, {})


@pytest.mark.parametrize("name", FIELDS)
def test_every_unit_is_inside_the_grid(name):
    plan = Plan(FIELDS[name])
    assert sorted(each for stack in plan.stacks for each in stack.tokens) == sorted(FIELDS[name])
    assert all(plan.grid.box.overlaps(Box.around(each.at, 0, 0)) for each in plan.stacks)
    far_off = [each.tokens[0].position for each in plan.stacks if each.far_off]
    assert far_off == (["BZ140"] if name == "one far off" else [])


def test_a_token_stands_under_its_letter_and_beside_its_number():
    grid = Plan(TWELVE).grid
    columns, rows = ({label: at for _, at, (label,) in grid.rulings(axis)} for axis in (0, 1))
    for each in TWELVE:
        at, _ = grid.place(each.position)
        assert math.dist(at, (columns[each.position[0]], rows[each.position[1:]])) < 0.01


def words_on(*tokens):
    plan = Plan(tokens)
    return [line for each in plan.labels for line in each.lines] + [e.words for _, e in plan.key]


@pytest.mark.parametrize(
    ("name", "is_numbered"),
    [("12 units", False), ("stacked", True), ("two ranks", True), ("40 units", True)],
)
def test_units_are_numbered_only_if_their_names_would_be_in_doubt(name, is_numbered):
    assert bool(Plan(FIELDS[name]).numbers) is is_numbered


@settings(max_examples=60)
@given(
    st.integers(1, 40), st.integers(1, 40), st.integers(1, 40), st.randoms(use_true_random=False)
)
def test_up_to_forty_units_are_each_told_apart(count, columns, rows, random):
    places = [f"{random.randint(1, columns)},{random.randint(1, rows)}" for _ in range(count)]
    tokens = tuple(token(f"Goblin wolf riders {n}.", "A", 9, at) for n, at in enumerate(places))
    plan, said = Plan(tokens), words_on(*tokens)
    assert all(sum(each.name in words for words in said) == 1 for each in tokens)
    for stack in plan.stacks:
        labels = [each for each in plan.labels if each.stack is stack]
        if not plan.numbers:
            assert [each.is_clear for each in labels] == [True]
        elif stack.tokens[1:]:
            listed = re.findall(r"\d+", " ".join(labels[0].lines))
            assert sorted(listed) == sorted(plan.numbers[each] for each in stack.tokens)
    assert not any(a.box.overlaps(b.box) for a, b in combinations(plan.labels, 2))


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["🐺 Wolves", "Éclaireurs"], ["Wolves", "Éclaireurs"]),
        (["🐺 Riders", "🐗 Riders"], ["Riders at B2", "Riders at F6"]),
        (["火龍", "第2隊"], ["… at B2", "…2… at F6"]),
    ],
)
def test_what_the_font_lacks_is_left_out_and_the_place_tells_who_it_is(names, shown):
    tokens = [token(name, name, 9, at) for name, at in zip(names, ["B2", "F6"], strict=True)]
    assert words_on(*tokens) == shown * 2  # the units, and then their sides


@pytest.mark.parametrize("hunter", ["A1", "I1", "E1", "A4"])
def test_an_arrow_hides_no_mark_and_no_mark_hides_its_point(hunter):
    tokens = token("Dogs", "A", 9, hunter, prey="Men"), token("Men", "B", 9, "E5", "!x")
    plan = Plan(tokens)
    pen, (arrow,) = picture._Pen(None, plan, {}), plan.arrows
    charged, left_alone = (
        Image.open(io.BytesIO(drawn((tokens[0]._replace(prey=prey), tokens[1])).data))
        for prey in ("Men", None)
    )
    for at, _ in pen._badges(arrow.prey):
        mark = Box.around(at, 12, 12)
        assert charged.crop(mark).tobytes() == left_alone.crop(mark).tobytes()
        assert math.dist(at, pen._tip(arrow)) > 10


COORDINATES = st.integers(-9, 9) | st.decimals(-999_999, 999_999, places=2)
POSITIONS = st.builds("{},{}".format, COORDINATES, COORDINATES) | st.sampled_from(
    ["A0", "A1", "ZZ999999"]
)


@settings(max_examples=40, deadline=None)
@given(st.lists(POSITIONS, min_size=1, max_size=12))
def test_any_field_can_be_drawn(positions):
    tokens = tuple(
        token(f"{n} {'W' * 45}", f"{n % 10}{'W' * 49}", 10**6, at, "!x", f"0 {'W' * 45}")
        for n, at in enumerate(positions)
    )
    picture = drawn(tokens)
    assert Image.open(io.BytesIO(picture.data)).height <= 1600
    assert len(picture.alt_text) <= 1024


async def test_without_the_channel_it_goes_by_the_token_that_posted_the_board(field, monkeypatch):
    monkeypatch.setattr(live_board, "can_post", lambda interaction: False)
    await field.referee("encounter show")
    await field.player("move", moves="Dogs B2")
    assert "at B2" in maps(field)[field.board.id]


@pytest.mark.parametrize(
    ("places", "heading"),
    [
        (["B2", "E5"], ["E"]),
        (["2,2", "5,5"], ["5"]),
        (["B3", "12,30"], ["5", "E"]),
        (["B2", "-3,5"], ["2", "B"]),
        (["B2", "3.5,5"], ["2", "B"]),
    ],
)
def test_the_columns_are_labelled_in_every_way_that_the_board_gives_places(places, heading):
    grid = Plan(tuple(token(at, "A", 1, at) for at in places)).grid
    assert heading in [labels for *_, labels in grid.rulings(0)]
