"""The head of an English connective: *after* in *two weeks after*."""

# PDTB 2.0's connectives. One that is not here is its own head.
_LISTED = """
accordingly, additionally, after, afterward, afterwards, also, alternatively, although, and, as,
as a result, as an alternative, as if, as long as, as soon as, as though, as well, because, before,
before and after, besides, but, by comparison, by contrast, by then, consequently, conversely,
earlier, either or, else, except, finally, for, for example, for instance, further, furthermore,
hence, however, if, if and when, if then, in addition, in contrast, in fact, in other words,
in particular, in short, in sum, in the end, in turn, indeed, insofar as, instead, later, lest,
likewise, meantime, meanwhile, moreover, much as, neither nor, nevertheless, next, nonetheless, nor,
now that, on the contrary, on the one hand on the other hand, on the other hand, once, or,
otherwise, overall, plus, previously, rather, regardless, separately, similarly, simultaneously,
since, so, so that, specifically, still, then, thereafter, thereby, therefore, though, thus, till,
ultimately, unless, until, when, when and if, whereas, while, yet
"""
_HEADS = [head.split() for head in _LISTED.split(",")]


def head_positions(connective: str) -> list[int]:
    """Which of its words are the longest listed connective in it, or the last of equals."""
    words = connective.lower().split()
    found = (places for head in _HEADS if (places := _find(head, words)))
    return max(found, key=lambda places: (len(places), places), default=list(range(len(words))))


def _find(head: list[str], words: list[str]) -> list[int]:
    places: list[int] = []
    for index, word in enumerate(words):
        if len(places) < len(head) and word == head[len(places)]:
            places.append(index)
    return places if len(places) == len(head) else []
