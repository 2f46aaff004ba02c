"""A seeded sample of a stream."""

import random
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Kept = TypeVar("Kept")


def reservoir(
    items: Iterable[Item], size: int, seed: int, keep: Callable[[Item], Kept]
) -> list[Kept]:
    """Every item is equally likely, and they stay in order. Only those drawn go to `keep`."""
    chance = random.Random(seed)
    kept: list[tuple[int, Kept]] = []
    for number, item in enumerate(items):
        if number < size:
            kept.append((number, keep(item)))
        elif (place := chance.randrange(number + 1)) < size:
            kept[place] = (number, keep(item))
    return [item for _, item in sorted(kept)]
