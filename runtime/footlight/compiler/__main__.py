"""`python -m footlight.compiler FILE...` compiles generated loops into the cache."""

import sys
from pathlib import Path

from footlight.compiler.cache import compile_file

if __name__ == "__main__":
    for name in sys.argv[1:]:
        compile_file(Path(name))
