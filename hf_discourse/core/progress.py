"""Progress bars, on standard error if that is a terminal."""

from typing import Any

from tqdm import tqdm


def progress_bar(title: str, unit: str, total: int | None, quiet: bool) -> Any:
    return tqdm(
        desc=title,
        unit=unit,
        total=total,
        disable=quiet or None,  # which is off in a file or a pipe
        unit_scale=unit == "char",
        dynamic_ncols=True,
    )
