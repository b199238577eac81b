"""What a plural could be the plural of. Only a bestiary can tell a Naga from a Nagas."""

import re

from rules.core.names import singular

# Each plural ending, and the endings that it can stand for.
_ENDINGS = {
    "s": ("",),
    "es": ("", "is"),
    "ies": ("y",),
    "ves": ("f", "fe"),
    "ces": ("x",),
    "ges": ("x",),
    "ae": ("a",),
    "i": ("us",),
    "men": ("man",),
    "nn": ("nni",),
    "eet": ("eeti",),
}
# The noun is last, or before the part that qualifies it: "Dire Wolves", "Wolves, Dire".
_NOUN = re.compile(r"(?<![^\W\d_])[^\W\d_]++(?=$|[,/)]| \(|[- ](?:of|at)[- ])")
_MOST_NOUNS = 3


def singulars(name: str) -> list[str]:
    found = [singular(name)]
    for noun in list(_NOUN.finditer(name))[:_MOST_NOUNS]:
        found += (
            name[: noun.end() - len(ending)] + other + name[noun.end() :]
            for ending, others in _ENDINGS.items()
            if noun[0].lower().endswith(ending)
            for other in others
        )
    return [each for each in dict.fromkeys(found) if each != name]
