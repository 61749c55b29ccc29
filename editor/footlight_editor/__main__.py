"""`python -m footlight_editor` is the `footlight` command."""

import sys

from footlight_editor.cli import main

if __name__ == "__main__":
    sys.exit(main())
