"""`augment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_discourse.augmentation.settings import ALIGNER, Method, Rules
from hf_discourse.cli import options
from hf_discourse.extras import need_train
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.storage.model_files import BUNDLED

_Models = Annotated[
    list[str] | None,
    Option(help="That side's model; repeat it to make several agree.", show_default="bundled"),
]


def augment(
    source: Annotated[Path, Argument(help="One sentence a line, in the better-served language.")],
    target: Annotated[Path, Argument(help="Their translations, which are to be labelled.")],
    output: Annotated[Path, Option("--output", "-o", help="A new or empty folder.")],
    candidates: Annotated[
        str, Option(help="The target language's gold corpus, whose connectives are candidates.")
    ],
    source_model: _Models = None,
    target_model: _Models = None,
    method: Annotated[Method, Option(help="How the two sides are combined.")] = "transfer",
    document_ids: Annotated[Path | None, Option(help="Each line's document, one a line.")] = None,
    alignments: Annotated[Path | None, Option(help="Given word links, as i-j.")] = None,
    aligner: Annotated[str, Option(help="The encoder that links words otherwise.")] = ALIGNER,
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, help="The least mean link score.", show_default="0.85; transfer: 0"),
    ] = None,
    lexicon: Annotated[Path | None, Option(help="More candidates: DiMLex XML or a list.")] = None,
    no_punctuation: Annotated[bool, Option("--no-punctuation", help="Never tag a mark.")] = False,
    drop_lost: Annotated[
        bool, Option("--drop-lost", help="Drop a sentence whose connective was not translated.")
    ] = False,
    max_words: Annotated[int, Option(min=1, help="Skip longer sentences.")] = 200,
    language: Annotated[str | None, Option(help="The target's language, such as tr.")] = None,
    license: Annotated[str | None, Option(help="The target text's licence.")] = None,
    credit: Annotated[str, Option(help="Whose text it is.")] = "",
    work_dir: Annotated[
        Path | None, Option(help="Keep the models' answers here, for other methods to reuse.")
    ] = None,
    backend: options.Backend = "torch",
    device: options.Device = None,
    threads: options.Threads = None,
    data_dir: options.DataDir = None,
    encoding: options.Encoding = "utf-8",
    quiet: options.Quiet = False,
) -> None:
    """Make a model-labelled corpus from parallel text. Run it again to resume.

    \b
    Example:
      hf-discourse augment english.txt turkish.txt --candidates ted-mdb-tr -o synthetic-tr
    """
    need_train("augment")
    from hf_discourse.augmentation import labelling
    from hf_discourse.augmentation.parallel import ParallelText
    from hf_discourse.corpora.corpus import Origin
    from hf_discourse.corpora.loading import load_corpus
    from hf_discourse.formats.lexicon import read_lexicon

    def models(names: list[str] | None) -> list[ModelChoice]:
        given = names or [str(BUNDLED)]
        return [ModelChoice(name, None, backend, device, quiet, threads=threads) for name in given]

    known = labelling.tagged_phrases(load_corpus(candidates, data_dir)["train"])
    if lexicon:
        known |= read_lexicon(lexicon, encoding)
    plan = labelling.Augmentation(
        ParallelText(source, target, document_ids, alignments, encoding, max_words),
        models(source_model),
        models(target_model),
        Rules(method, known, threshold, no_punctuation, drop_lost),
        Origin(output.resolve().name, language, license and license.lower(), credit),
        aligner,
    )
    description = labelling.augment(plan, output, work_dir, quiet)
    labelling.print_counts(description)
    print("Wrote {sentences} sentences with {relations} relations".format(**description["kept"]))
