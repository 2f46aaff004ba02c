"""The commands' messages name options, for which the app has controls."""

import re

_REWORDINGS = {
    r"name the file's encoding with --encoding( \(.*?\))?": "choose its encoding",
    r"--sheet chooses another": "the others are",
    r"; choose with --column( and --id-column)?": "",
    r"; run xmllint .*": "",
    r"[,;] or give --input-format text": "",
    r"; if it is a table, give --input-format csv": "; if it is a table, end its name in .csv",
    r"--input-format text reads it as it stands": "as a .txt file it is read as it stands",
    r"; name the column and the field with --meta-on \S+": "; choose another column or field",
    r"--unit characters gives all one unit": "choose characters under More options",
    r"give --cluster document": "make the document the unit, under More options",
    r"--type AltLex counts": "choosing the type AltLex counts",
    r"; see --top": "; More options shows them all",
    r"--width W says .*": "",
    r"See `sample --extend`": "Enlarge the sample under Check",
    r"--words does not reach all (.*) groups; raise it": r"so few words do not reach all \1 groups",
    r"; change --by": "; choose another grouping",
    r"every --where": "all of these filters",
    r"--reference ": "the reference ",
    r"\[Give --language for its measured accuracy\.\]": "[Give its accuracy in this language.]",
}


def for_the_app(message: str) -> str:
    for pattern, words in _REWORDINGS.items():
        message = re.sub(pattern, words, message)
    return message


def sentence(message: str) -> str:
    """It is capitalised only if it opens with a plain word, and not with a file's name."""
    said = for_the_app(message)
    said = said[0].upper() + said[1:] if re.match(r"[a-z]+ ", said) else said
    return said + "." * (said[-1:] not in ".?")


def duration(seconds: float) -> str:
    if seconds < 50:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    if seconds < 5400:
        return "a minute" if seconds < 90 else f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:.1f} hours"
