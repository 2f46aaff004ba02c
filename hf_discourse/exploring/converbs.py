"""The suffix of a Turkish converb, which is marked on its whole word."""

import re
from functools import lru_cache

# On folded words, where ı is i. A capital stands for the letters that harmony chooses among.
_LETTERS = {"A": "[ae]", "I": "[iuü]", "D": "[dt]", "C": "[cç]"}
_OWNED = "(?:ğI(?:m|n|mIz|nIz)|klArIn)"
_PERSON = "(?:m|n|k|nIz|lAr)?"
_SUFFIXES = {
    "-mAktAnsA": "mAktAnsA",
    "-mAksIzIn": "mAksIzIn",
    "-CAsInA": "CAsInA",
    "-DIğIndAn": f"DI{_OWNED}dAn",
    "-DIğIndA": f"DI{_OWNED}dA",
    "-AcAğInA": f"AcA{_OWNED}A",
    "-DIkçA": "DIkçA",
    "-DIktAn": "DIktAn",
    "-IncAyA": "IncAyA",
    "-IncA": "IncA",
    "-ArAk": "ArAk",
    "-mAdAn": "mAdAn",
    "-ken": "ken",
    "-Ip": "Ip",
    "-AlI": "Ali",
    "-sA": f"sA(?:yd[ie])?{_PERSON}",
}
# These are converbs only before a postposition.
_BEFORE_A_WORD = {"-DIğI": "DI(?:ğI(?:m|n|mIz|nIz)?|klAri)", "-mAk": "mAk", "-mAsInA": "mAsInA"}
_POSTPOSITIONS = re.compile("için|üzere|zaman|gibi|halde|sürece|takdirde|rağmen|karşin|yerine")
_FROZEN = re.compile(
    "boyunca|derken|erken|olarak|sahip|nedense|neyse|oysa|yoksa|öyleyse|değilse|meğerse|since"
)
_AS_SOON_AS = re.compile(r"(\w+?)[aeiuü]?r (\w+)m[ae]z")


def _patterns(suffixes: dict[str, str]) -> dict[str, re.Pattern[str]]:
    spelt = str.maketrans(_LETTERS)
    return {name: re.compile(rf"\w\w+{form.translate(spelt)}") for name, form in suffixes.items()}


_ALONE, _GOVERNED = _patterns(_SUFFIXES), _patterns(_BEFORE_A_WORD)
CONVERBS = (*_SUFFIXES, *_BEFORE_A_WORD, "-Ir -mAz")


@lru_cache(maxsize=1 << 16)
def converb_suffix(folded: str) -> str | None:
    """Such as `-IncA` for *gelince*. Words after the converb's own are ignored."""
    if (pair := _AS_SOON_AS.fullmatch(folded)) and pair[1][:2] == pair[2][:2]:
        return "-Ir -mAz"
    word, _, rest = folded.partition(" ")
    if _FROZEN.fullmatch(word):
        return None
    patterns = _ALONE | _GOVERNED if _POSTPOSITIONS.fullmatch(rest) else _ALONE
    return next((name for name, pattern in patterns.items() if pattern.fullmatch(word)), None)
