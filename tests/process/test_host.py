"""Starting, staying up and `mettle check`, on the real process."""

import asyncio
import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

import run
from tests.process import payloads
from tests.process.hosting import DOCKERFILE, Host
from tests.process.standin import PATIENCE, ROOT, TOKEN, stand_in, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux signals")

QUICK_RETRIES = "from bot.host import connection; connection._FIRST_WAIT_SECONDS = 0.01"
QUICK_RECHECKS = "from bot import registration; registration.RECHECK_SECONDS = 0.1"


@asynccontextmanager
async def waiting_bot(host, **settings):
    """A bot that cannot connect yet. It must still stop cleanly when told to."""
    process = await host.discord.launch(host.folder, **settings)
    try:
        await host.until_logged("Waiting")
        yield process
    finally:
        process.terminate()
        assert await asyncio.wait_for(process.wait(), PATIENCE) == 0
    assert "Traceback" not in host.log


def waits(host):
    return [int(seconds) for seconds in re.findall(r"Waiting (\d+) s", host.log)]


async def only_failure(host, part, cause, **settings):
    failed = await host.check(**settings)
    return list(failed) == [part] and cause in failed[part]


async def until_sound(host, **settings):
    """A check can be quicker than the bot's next heartbeat."""
    async with asyncio.timeout(PATIENCE):
        while await host.check(**settings):
            await asyncio.sleep(0.05)


async def rolls(discord):
    return not (await discord.ask("roll", dice="1d6")).refused


# Settings


async def test_it_starts_on_what_env_file_hands_over(host):
    quoted = {"DISCORD_TOKEN": f"'{TOKEN}' # mine", "METTLE_LOG_LEVEL": '"INFO"'}
    async with host.bot(METTLE_DATABASE='""', METTLE_VOLUME=str(host.folder), **quoted):
        assert host.database.exists()


async def test_an_old_sqlite_is_named(host, discord):
    old = "import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1)"
    status, said = await host.run(PRELUDE=old)
    assert (status, discord.requests, host.database.exists()) == (1, 0, False)
    assert "3.35" in said


# Connecting


async def test_an_outage_at_any_step_of_the_start_is_waited_out(host, discord):
    steps = [("GET", "users/@me"), ("GET", "oauth2"), ("GET", "commands"), ("PUT", "commands")]
    discord.faults = [(*step, 503, 0) for step in [*steps, ("GET", "gateway/bot")]]
    discord.gateway_faults = [503]
    async with host.bot(PRELUDE=QUICK_RETRIES):
        assert await rolls(discord)
    assert (discord.faults, discord.gateway_faults, discord.logins["remaining"]) == ([], [], 999)
    assert not re.search("Traceback|Unclosed", host.log)


async def test_the_waits_grow(host, discord):
    discord.faults = [("GET", "users/@me", 503, 0)] * 3
    async with waiting_bot(host):
        await until(lambda: len(waits(host)) == 3)
    assert waits(host) == [1, 2, 4]


async def test_it_waits_as_long_as_discord_asks(host, discord):
    discord.faults, discord.retry_after = [("GET", "users/@me", 429, 0)], 900
    async with waiting_bot(host):
        assert waits(host) == [900]
        assert await only_failure(host, "Bot", "could not connect")


async def test_no_network_is_waited_out(tmp_path):
    async with stand_in(quick_starts=True) as gone:
        host = Host(gone, tmp_path)
    async with waiting_bot(host):
        assert waits(host)[0] == 1


@pytest.mark.skipif(not shutil.which("openssl"), reason="makes a certificate with openssl")
async def test_a_python_without_certificates_is_told_where_to_get_them(tmp_path):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=stand-in -keyout key -out cert"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    secure = "route = discord.http.Route; route.BASE = route.BASE.replace('http:', 'https:')"
    async with stand_in(tls=tls, quick_starts=True) as discord:
        host = Host(discord, tmp_path)
        async with waiting_bot(host, PRELUDE=secure):
            assert "Install Certificates.command" in host.log
        assert discord.requests == 0


async def test_a_rejected_token_is_not_tried_again_after_a_restart(host, discord):
    for _ in range(2):
        status, said = await host.run(DISCORD_TOKEN="mistaken")
        assert (status, discord.requests) == (1, 1)
        assert "rejected DISCORD_TOKEN" in said
    assert b"mistaken" not in host.database.read_bytes()
    async with host.bot():
        assert await rolls(discord)


@pytest.mark.parametrize(("code", "advice"), [(4004, "rejected DISCORD_TOKEN"), (4011, "4011")])
async def test_a_refusal_by_the_gateway_is_not_retried(host, discord, code, advice):
    discord.gateway_faults = [code]
    status, said = await host.run()
    assert (status, discord.logins["remaining"]) == (1, 999)
    assert advice in said


@pytest.mark.parametrize(("remaining", "wait"), [(420, 216), (21, 86_400), (0, 86_400)])
async def test_a_crash_loop_cannot_use_up_the_days_logins(host, discord, remaining, wait):
    discord.logins["remaining"] = remaining
    async with waiting_bot(host):
        assert waits(host) == [wait]
    assert discord.logins["remaining"] == remaining


async def test_a_gateway_that_keeps_ending_the_session_cannot_either(host, discord):
    discord.logins |= {"remaining": 420, "reset_after": 400}
    async with host.bot(PRELUDE=QUICK_RETRIES):
        discord.logins["reset_after"] = 86_400_000
        await discord.socket.send_json({"op": 9, "d": False})
        await host.until_logged("Waiting 217 s")
    assert discord.logins["remaining"] == 419
    assert not re.search("Traceback|Unclosed", host.log)


# The developer portal

RIGHT = payloads.application()["integration_types_config"]
NO_BOT_SCOPE = payloads.install_defaults("applications.commands")
ONLY_SENDING = payloads.install_defaults("bot", permissions="2048")


@pytest.mark.parametrize(
    ("mistake", "box"),
    [
        ({"integration_types_config": {"0": RIGHT["0"]}}, "tick User Install"),
        ({"integration_types_config": RIGHT | {"0": NO_BOT_SCOPE}}, "add bot to Scopes"),
        ({"integration_types_config": RIGHT | {"0": ONLY_SENDING}}, "Channels, Send Messages in"),
        ({"bot_require_code_grant": True}, "Requires OAuth2 Code Grant"),
    ],
)
async def test_a_mistake_in_the_portal_names_its_box(host, discord, mistake, box):
    discord.application |= mistake
    async with host.bot():
        assert await rolls(discord)
    (warning,) = [line for line in host.log.splitlines() if "developers/applications" in line]
    assert box in warning


async def test_ticking_the_box_takes_effect_at_the_next_start(host, discord):
    for installs in [{"0": {}}, RIGHT]:
        discord.application["integration_types_config"] = installs
        async with host.bot():
            assert discord.commands[0]["integration_types"] == list(map(int, installs))


@pytest.mark.parametrize(
    ("mistake", "box"),
    [
        ({"integration_types_config": {"1": RIGHT["1"]}}, "tick Guild Install"),
        ({"interactions_endpoint_url": "https://example.invalid"}, "Interactions Endpoint URL"),
    ],
)
async def test_a_mistake_that_keeps_commands_away_stops_the_start(host, discord, mistake, box):
    discord.application |= mistake
    status, said = await host.run()
    assert (status, discord.logins["remaining"]) == (1, 1000)
    assert box in said.splitlines()[-1]


# Commands


def roll_command(discord):
    return next(command for command in discord.commands if command["name"] == "roll")


async def test_commands_that_another_copy_changed_are_repaired(host, discord):
    async with host.bot():
        right = json.dumps(discord.commands)
    discord.commands.reverse()
    async with host.bot():
        assert discord.registrations == 1
    roll_command(discord)["options"].pop()
    async with host.bot(PRELUDE=QUICK_RECHECKS):
        assert (json.dumps(discord.commands), discord.registrations) == (right, 2)
        await until(lambda seen=discord.requests: discord.requests > seen)
        discord.faults = [("GET", "commands", 503, 0)]
        roll_command(discord)["default_member_permissions"] = "8"
        await until(lambda: discord.registrations == 3)
        assert json.dumps(discord.commands) == right


async def test_a_days_wait_to_register_does_not_keep_the_bot_away(host, discord):
    discord.faults, discord.retry_after = [("PUT", "commands", 429, 30034)], 80_000
    async with host.bot(PRELUDE=QUICK_RECHECKS):
        assert await rolls(discord)
        await until(lambda: discord.registrations == 1)


async def test_commands_that_discord_refuses_are_not_retried(host, discord):
    discord.faults = [("PUT", "commands", 400, 50035)]
    assert "Discord turned Mettle away" in await host.refusal()


# Health


async def test_check_follows_the_bot_and_asks_discord_nothing(host, discord):
    healthcheck = json.loads(re.search(r"HEALTHCHECK .* CMD (.*)", DOCKERFILE)[1])[1:]
    failed = await host.check()
    assert "no database" in failed.pop("Database")
    assert failed == {"Bot": "Mettle is not running."}
    assert [file.name for file in host.folder.iterdir()] == ["output.txt"]
    async with host.bot():
        await host.until_logged("Connected")
        requests = discord.requests
        await until_sound(host)
        assert (await host.run(*healthcheck)).status == 0
        assert await only_failure(host, "Settings", "METTLE_LOG_LEVEL", METTLE_LOG_LEVEL="loud")
        assert discord.requests == requests

        discord.gateway_faults = [503] * 100
        await discord.socket.close(code=4000)
        await host.until_logged("status 503")
        assert await only_failure(host, "Bot", "lost its connection")
        discord.gateway_faults.clear()
        await until(lambda: discord.sessions == 2)
        await until_sound(host)
    assert await only_failure(host, "Bot", "not running")  # killed a moment ago, in good health


async def test_check_tells_a_frozen_bot_from_a_live_one(host):
    quick = "from bot.host import heartbeat as h; h.BEAT_SECONDS = 0.1; h._STALE_SECONDS = 2"
    async with host.bot(PRELUDE=quick) as process:
        await until_sound(host, PRELUDE=quick)
        process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(2)
        assert await only_failure(host, "Bot", "no sign of life", PRELUDE=quick)
        process.send_signal(signal.SIGCONT)
        await until_sound(host, PRELUDE=quick)


@pytest.mark.parametrize(
    ("work", "logged"),
    [
        ("time.sleep(1)", "in on_typing_start"),
        ("re.match('(a|aa)+b', 'a' * 35)", "stalled"),  # no other thread can run meanwhile
    ],
)
async def test_a_stall_is_logged(host, discord, work, logged):
    plant = f"""
import re, time
from bot.app import Mettle
async def on_typing_start(self, event):
    until = time.monotonic() + 1
    while time.monotonic() < until:
        {work}
Mettle.on_raw_typing = on_typing_start
"""
    async with host.bot(PRELUDE=plant):
        await discord.dispatch("TYPING_START", {"channel_id": "1", "user_id": "1", "timestamp": 0})
        await until(lambda: re.search(r"stalled for (0\.9|[1-9])", host.log))
        assert await rolls(discord)
    assert logged in host.log


# run.py


def test_run_py_lets_its_child_finish_after_ctrl_c():
    """This is how run.py waits on Windows, where Ctrl-C also reaches both processes."""
    child = (
        "import signal, sys, time; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]); "
        "print(flush=True); signal.sigwait([signal.SIGINT]); time.sleep(1); sys.exit(7)"
    )
    parent = f"import run, sys; sys.exit(run.see_out([sys.executable, '-c', {child!r}]))"
    with subprocess.Popen(
        [sys.executable, "-c", parent], cwd=ROOT, stdout=subprocess.PIPE, start_new_session=True
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(PATIENCE) == 7


def test_run_py_finds_a_backup_from_where_it_was_typed(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    typed = ["old.db", "safe/", "/mnt/old.db", "-"]
    meant = [f"{tmp_path}/old.db", f"{tmp_path}/safe/", "/mnt/old.db", "-"]
    assert list(map(run.from_here, typed)) == meant
