import asyncio
import signal
import subprocess
import sys

import pytest

from bot import cli
from tests.browser import CHROMIUM, open_page
from tests.process.standin import PATIENCE, ROOT


@pytest.mark.parametrize(
    ("flag", "shown"), [("--help", "DISCORD_TOKEN"), ("--version", "mettle 1.")]
)
def test_flags(flag, shown):
    assert shown in subprocess.check_output(
        [sys.executable, "-m", "bot", flag], cwd=ROOT, text=True
    )


def test_the_demo_says_how_to_get_its_extra(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["mettle", "demo"])
    monkeypatch.setitem(sys.modules, "simcord", None)
    with pytest.raises(SystemExit, match=r'pip install "\.\[demo\]"'):
        cli.main()


async def use_command(page, name, **options):
    await page.locator("#channel-composer-input").fill(f"/{name}")
    await page.locator("#channel-composer").get_by_role("option").first.click()
    for option, value in options.items():
        await page.locator(f"input[data-option={option}]").fill(value)
    await page.locator("#send-message").click()


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium is on the PATH")
@pytest.mark.skipif(sys.platform == "win32", reason="stops the demo with a signal")
@pytest.mark.parametrize(
    ("scene", "viewer", "command", "options", "shown"),
    [
        ("fight", "Player One", "damage", {"target": "Goblin 2", "amount": "1d6+2"}, "an ally was"),
        ("siege", "Referee", "siege sortie", {"who": "Goblins"}, "needed 10 or less"),
    ],
)
async def test_the_demo_in_a_browser(tmp_path, scene, viewer, command, options, shown):
    demo = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "demo", scene), cwd=tmp_path, stdout=subprocess.PIPE
    )
    try:
        url = (await asyncio.wait_for(demo.stdout.readline(), PATIENCE)).decode().split()[-1]
        assert url.startswith("http://127.0.0.1:")
        async with open_page(url) as page:
            timeline = page.locator("#channel-message-list")
            await page.get_by_role("button", name="End turn 1").last.click()
            await timeline.get_by_role("button", name="End turn 2").wait_for()
            if viewer != "Referee":
                await page.locator("#viewer-picker").select_option(label=viewer)
                await timeline.get_by_text("Ogre").first.wait_for(state="detached")
            await use_command(page, command, **options)
            await timeline.get_by_text(shown).wait_for()
    finally:
        demo.send_signal(signal.SIGINT)
        assert await asyncio.wait_for(demo.wait(), PATIENCE) == 0
    assert not list(tmp_path.iterdir())
