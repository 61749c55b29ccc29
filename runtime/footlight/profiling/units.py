"""Figures as people read them."""


def format_bytes(size: float) -> str:
    """Such as "512 B" or "1.20 MB". A kilobyte is 1,000 bytes."""
    unit = "B"
    for larger in ("kB", "MB", "GB"):
        if abs(size) >= 999.5:
            size, unit = size / 1000, larger
    decimals = 0 if unit == "B" or abs(size) >= 100 else 1 if abs(size) >= 10 else 2
    return f"{size:,.{decimals}f} {unit}"


def format_ms(milliseconds: float) -> str:
    """Such as "16.67 ms"."""
    size = abs(milliseconds)
    return f"{milliseconds:,.{3 if 0 < size < 0.1 else 2 if size < 99.995 else 0}f} ms"


def format_count(count: float) -> str:
    """Such as "10,000", or "0.25" for a mean."""
    return f"{count:,.0f}" if abs(count) >= 100 or count == int(count) else f"{count:,.2f}"


def format_place(path: str | None, line: int | None) -> str:
    """Such as "assets/ship.py:14", or nothing if there is no path."""
    return "" if path is None else path if line is None else f"{path}:{line}"
