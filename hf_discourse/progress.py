"""Progress bars, on standard error."""

from typing import Any

from tqdm import tqdm


def progress_bar(title: str, unit: str, total: int | None, quiet: bool) -> Any:
    """A bar that shows only once the work has taken a moment."""
    return tqdm(
        desc=title,
        unit=unit,
        total=total,
        disable=quiet,
        delay=0.5,
        unit_scale=unit == "char",
        dynamic_ncols=True,
    )
