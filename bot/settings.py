"""Settings, from the environment or else a .env file in the working directory."""

import io
import logging
import os
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values
from platformdirs import user_data_path

from bot.text_files import decode
from rules import RuleError

WHERE_TO_GET_A_TOKEN = "the Bot page of https://discord.com/developers/applications"


class StartError(Exception):
    """Mettle cannot start. The text is one sentence that says what to do."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: str
    log_level: int


def load() -> Settings:
    file = Path(".env")
    try:
        text = decode(file.read_bytes()) if file.is_file() else ""
    except (OSError, RuleError):
        raise StartError(
            "Mettle cannot read .env: make it a text file that you may read."
        ) from None
    from_file = dotenv_values(stream=io.StringIO(text, newline=None))

    def setting(name: str) -> str:
        return (os.environ.get(name) or from_file.get(name) or "").strip()

    # Docker's --env-file keeps quotes.
    token = setting("DISCORD_TOKEN").strip("\"'").removeprefix("Bot ")
    if not token or not token.isascii() or not token.isprintable():
        raise StartError(
            "Set DISCORD_TOKEN, in .env or the environment, "
            f"to the token from {WHERE_TO_GET_A_TOKEN}."
        )
    level = logging.getLevelNamesMapping().get(setting("METTLE_LOG_LEVEL").upper() or "INFO")
    if level is None:
        raise StartError("Set METTLE_LOG_LEVEL to DEBUG, INFO, WARNING or ERROR.")
    database = setting("METTLE_DATABASE") or user_data_path("mettle", appauthor=False) / "mettle.db"
    return Settings(token, str(Path(database).expanduser()), level)
