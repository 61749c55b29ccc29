"""Colours for Python source."""

import builtins
import keyword
import re

from PySide6.QtGui import QColor, QSyntaxHighlighter

_COLOURS = {
    "comment": "#7d8696",
    "string": "#a3cc7c",
    "number": "#e5a86b",
    "decorator": "#e5c76b",
    "keyword": "#c792ea",
    "definition": "#72b3ff",
    "builtin": "#5ec8cf",
}
_LONG_QUOTES = ('"""', "'''")
_BUILT_IN = {name for name in dir(builtins) if not name.startswith("_")} | {"self"}
_LONGEST_LINE = 2000
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    |(?P<string>(?i:\b[rbfu]{1,2})?(?P<quote>"{3}|'{3}|"|'))
    |(?P<decorator>^\s*@[\w.]+)
    |(?P<number>\b\d[\w.]*)
    |(?P<name>\w+)""",
    re.VERBOSE,
)


class PythonHighlighter(QSyntaxHighlighter):
    """A line's state is the index of the long string that is open at its end, or -1."""

    def highlightBlock(self, text: str) -> None:
        text = text[:_LONGEST_LINE]
        self.setCurrentBlockState(-1)
        state, position, previous = self.previousBlockState(), 0, ""
        if state >= 0:
            position = self._string(text, 0, 0, _LONG_QUOTES[state])
        while token := _TOKEN.search(text, position):
            kind, word, position = token.lastgroup, token[0], token.end()
            if kind == "string":
                position = self._string(text, token.start(), position, token["quote"])
            elif kind != "name":
                self._paint(text, token.start(), position, str(kind))
            elif previous in ("def", "class"):
                self._paint(text, token.start(), position, "definition")
            elif keyword.iskeyword(word):
                self._paint(text, token.start(), position, "keyword")
            elif word in _BUILT_IN and not text.endswith(".", 0, token.start()):
                self._paint(text, token.start(), position, "builtin")
            previous = word

    def _string(self, text: str, start: int, inside: int, quote: str) -> int:
        rest = re.compile(rf"(?:\\.|[^\\])*?{quote}").match(text, inside)
        end = rest.end() if rest else len(text)
        if not rest and quote in _LONG_QUOTES:
            self.setCurrentBlockState(_LONG_QUOTES.index(quote))
        self._paint(text, start, end, "string")
        return end

    def _paint(self, text: str, start: int, end: int, kind: str) -> None:
        if not text.isascii():  # Qt counts UTF-16 units.
            start, end = (len(text[:index].encode("utf-16-le")) // 2 for index in (start, end))
        self.setFormat(start, end - start, QColor(_COLOURS[kind]))
