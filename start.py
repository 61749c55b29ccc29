#!/usr/bin/env python3
"""Run Footlight from this folder, installing it into .venv first if need be.

python3 start.py [ARGUMENTS]        the `footlight` command; with none, the editor
python3 start.py test [ARGUMENTS]   the tests; the arguments are pytest's
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Make the environment, unless it was made here from the present pyproject.toml."""
    stamp = VENV / f"installed{extras}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing Footlight into {VENV}. This takes a minute, once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Python's venv module failed. On Debian or Ubuntu: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's reason is above.")
    # pip leaves an editable install uncompiled, which would slow the first start.
    sources = ["runtime", "editor", "plugins"]
    subprocess.call([str(PYTHON), "-m", "compileall", "-q", *sources], cwd=ROOT)
    for done in {stamp, VENV / "installed"}:
        done.write_bytes(wanted)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Footlight needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        # pytest would meet a missing Qt library with a traceback, and no cure.
        # The engine is compiled first, or each of pytest's processes would do that by itself.
        pytest = ["pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments[1:]]
        for module in (["footlight_editor.system"], ["footlight.precompile"], pytest):
            if status := subprocess.call([str(PYTHON), "-m", *module], cwd=ROOT):
                return status
        return 0
    install("[build]" if arguments[:1] == ["build"] else "")
    return subprocess.call([str(PYTHON), "-P", "-m", "footlight_editor", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
