"""`python -m footlight.precompile` compiles all the engine's native code into its disk cache."""

import importlib
import re
from pathlib import Path

from footlight import jobs

_HAS_KERNELS = re.compile(r"^@(kernel|callback)$", re.MULTILINE)


def import_kernels() -> None:
    """Import every module of the engine that has native code."""
    package = Path(__file__).parent
    for file in sorted(package.rglob("*.py")):
        if _HAS_KERNELS.search(file.read_text(encoding="utf-8")):
            parts = file.relative_to(package.parent).with_suffix("").parts
            importlib.import_module(".".join(parts))


def main() -> None:
    import_kernels()
    if not jobs.ready():
        print("Compiling the engine for this computer. This takes a minute, once.", flush=True)
        jobs.warm_up()


if __name__ == "__main__":
    main()
