"""From the shapes that a font draws to the letters that were typed."""

import unicodedata

# By Unicode's EquivalentUnifiedIdeograph.txt. A font has one shape for both, and may name either.
_RADICALS = str.maketrans(
    "⺁⺂⺃⺄⺅⺆⺈⺉⺊⺋⺌⺍⺎⺏⺐⺒⺓⺔⺖⺗⺘⺙⺛⺜⺝⺞⺟⺠⺡⺢⺣⺤⺥⺦⺧⺨⺩⺫⺬⺭⺯⺰⺱⺲⺳⺴⺶⺹⺺⺻⺼⺾⺿⻀⻁⻂⻃⻄⻅⻆⻈⻉⻋⻌⻍⻎⻏⻐⻑⻒⻓⻔⻖⻗⻘⻙⻚⻛⻜⻝⻟⻠⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂乛乚乙亻冂刀刂卜㔾小小兀尣尢巳幺彑忄心扌攵旡日月歺母民氵氺灬爫爫丬牛犭王目示礻糹纟罓罒㓁冗羊耂肀聿肉艹艹艹虎衤覀西见角讠贝车辶辶辶邑钅長镸长门阝雨青韦页风飞食飠饣马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
)
# Kangxi radicals, Latin ligatures, and punctuation for vertical lines.
_SHAPES = (
    range(0x2F00, 0x2FD6),
    range(0xFB00, 0xFB07),
    range(0xFE10, 0xFE1A),
    range(0xFE31, 0xFE45),
)
LETTERS = _RADICALS | {
    code: "".join(chr(int(part, 16)) for part in unicodedata.decomposition(chr(code)).split()[1:])
    for codes in _SHAPES
    for code in codes
}
ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0327\u0328",
        strict=True,
    )
)

# TeX's bitmap fonts name no letters. Those for text are in its T1 encoding.
TEX_TEXT = dict(enumerate("“”„«»–—", 0x10)) | {0x19: "ı", 0x27: "’", 0x60: "‘", 0x7F: "-"}
TEX_TEXT |= enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B)
TEX_TEXT |= enumerate("ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£", 0x80)
TEX_TEXT |= {code: chr(code) for code in range(0xC0, 0xFF)} | {0xD7: "Œ", 0xF7: "œ", 0xFF: "ß"}


def accented(letter: str, accent: str) -> str:
    """An i loses its dot under an accent."""
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent])
