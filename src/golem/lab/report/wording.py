"""How figures are written, and how other people's text is kept from acting."""

import re

MISSING = "-"
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff"
    r"\ufdd0-\ufdef\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e007f]"
)
"""What steers a terminal, reorders or hides text, or is no character."""


def plain(text: str) -> str:
    """One line, with what cannot be seen spelled out, as in \\x1b."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], re.sub(r"[\t\r\n]+", " ", text))


def shortened(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return MISSING
    return f"{value:,.{decimals}f}".rstrip("0").removesuffix(".")


def percent(share: float | None) -> str:
    """Only none is 0%, and only all is 100%."""
    if share is None:
        return MISSING
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def percent_range(low: float | None, high: float | None) -> str:
    return MISSING if low is None or high is None else f"{low * 100:.0f}-{high:.0%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    if seconds < 60:
        return f"{seconds:.1f}s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}m{rest:02}s"


def dollars(usd: float | None) -> str:
    if usd is None:
        return MISSING
    return f"${usd:,.{4 if usd < 1 else 2}f}" if usd else "$0"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"
