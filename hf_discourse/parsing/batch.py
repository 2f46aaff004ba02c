"""A batch job: texts from anywhere, parsed and written."""

import os
import sys
from itertools import chain
from pathlib import Path
from typing import Literal

from hf_discourse.core.progress import progress_bar
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.output import Format, choose_format, write_documents
from hf_discourse.parsing.inputs import Inputs
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.parsing.shards import parse_to_shards
from hf_discourse.runtime.launch import is_launched, rank_and_world
from hf_discourse.runtime.memory import leave_over
from hf_discourse.storage.files import check_not_input


def parse_to(
    output: str | None,
    format: Format | None,
    inputs: Inputs,
    model: ModelChoice,
    only: Literal["connectives"] | None,
) -> bool:
    """Returns whether this process should report success."""
    target = None if output in (None, "-") else Path(str(output))
    if target and format in (None, "jsonl") and _is_folder(str(output)):
        finished = parse_to_shards(target, inputs, model, only)
        # A launcher stops every process once one fails, so only the last one may.
        return not (finished and inputs.rejected)
    if rank_and_world()[1] > 1:
        raise DiscourseError("several processes write JSON Lines shards; give -o FOLDER/")
    format = choose_format(format, target)
    check_not_input(target, [*inputs.places, *model.own_files])
    documents = inputs.documents()
    # Input with nothing good in it is refused before the model loads or the output is touched.
    if (first := next(documents, None)) is None:
        return False
    engine = model.load()
    leave_over(engine.model.cutter)  # freeing its vocabulary takes a third of a second
    # On a terminal the results themselves show progress, and a bar would run through them.
    quiet = model.quiet or (target is None and sys.stdout.isatty())
    quiet |= not (inputs.sources or inputs.dataset)
    with progress_bar("Parsing", "char", None, quiet) as bar:
        parsed = engine.parse(chain([first], documents), bool(only), bar.update)
        write_documents(parsed, format, target)
    return not inputs.rejected


def _is_folder(output: str) -> bool:
    path = Path(output)
    return path.is_dir() or output.endswith(("/", os.sep)) or (is_launched() and not path.suffix)
