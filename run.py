"""Sets Mettle up in .venv, and then starts its demo, its tests or the bot itself.

python3 run.py demo [fight|siege]
python3 run.py test [pytest's options]
python3 run.py bench [part ...]
python3 run.py bot
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What each needs installed, and the module that it runs.
TASKS = {
    "bot": (".", ["bot"]),
    "demo": (".[demo]", ["bot", "demo"]),
    "test": (".[dev]", ["pytest"]),
    "bench": (".[dev]", ["tests.benchmarks"]),
}


def install(requirement: str) -> None:
    """Install, unless the same pins were installed before."""
    pins = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    receipt = VENV / f"installed{requirement}"
    if receipt.exists() and receipt.read_bytes() == pins:
        return
    print("Setting up .venv, which takes a minute the first time.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*map(str, pip), "-c", "constraints.txt", "-e", requirement], cwd=ROOT):
        sys.exit("The install failed. pip's reason is above.")
    receipt.write_bytes(pins)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  (this runs before pip can check)
        sys.exit("Mettle needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    requirement, module = TASKS[sys.argv[1]]
    install(requirement)
    os.chdir(ROOT)
    command = [str(PYTHON), "-m", *module, *sys.argv[2:]]
    if os.name == "nt":  # which has no way to hand a process over
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
