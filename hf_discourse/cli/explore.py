"""`count`, `sample`, `search`, `compare` and `view`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.errors import DiscourseError, remark

_SOURCE = "Parsed or corrected JSON Lines, a folder of shards, or a corpus's name or path."
_Sources = Annotated[list[str], Argument(help=_SOURCE, show_default=False)]
_Split = Annotated[str | None, Option(help="train, dev or test.", show_default="all")]
_Types = Annotated[list[str] | None, Option("--type", help="Only this type, such as Explicit.")]
_Senses = Annotated[
    list[str] | None,
    Option("--sense", help="Only this sense, at any level: Contingency, Cause or Reason."),
]
_Connectives = Annotated[
    list[str] | None,
    Option("--connective", help="Only this connective, or a Turkish suffix such as -IncA."),
]
_MinScore = Annotated[float, Option(help="Leave out predictions that score less.")]
_Where = Annotated[
    list[str] | None,
    Option(metavar="FIELD=VALUE", help="Only documents with this value in their meta."),
]
_Seed = Annotated[int, Option(help="The same seed draws the same sample.")]
_Meta = Annotated[
    Path | None, Option(help="A table of fields to join to the documents, such as speakers.csv.")
]
_MetaOn = Annotated[
    str | None,
    Option(
        metavar="COLUMN[=FIELD]",
        help="The column of --meta that holds ids, file names or a field's values.",
        show_default="id or file, or else the first",
    ),
]
_TABLE = "A .xlsx, .csv, .tsv, .parquet or .jsonl table"
_Counted = StrEnum("_Counted", ("connective", "type", "sense", "level1", "level2", "level3"))


def count(
    sources: _Sources,
    of: Annotated[
        list[_Counted] | None,
        Option(help="What to count; sense is level2. Repeat to cross.", show_default="connective"),
    ] = None,
    by: Annotated[
        list[str] | None,
        Option(help="Group by a meta field, document, source or split. Repeat it for more."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help=f"{_TABLE}, an .html page, or a .png, .pdf or .svg chart."),
    ] = None,
    corrected_by: Annotated[
        Path | None, Option(help="What `sample` drew, once checked. It corrects the whole count.")
    ] = None,
    width: Annotated[
        float | None,
        Option(help="Say how much more to check for corrected intervals this wide, per 1,000."),
    ] = None,
    indices: Annotated[
        bool, Option("--indices", help="Give indices of cohesion, a row for each document.")
    ] = False,
    methods: Annotated[
        bool, Option("--methods", help="Print a methods paragraph for a paper.")
    ] = False,
    language: Annotated[
        list[str] | None,
        Option(
            help="The texts' language, for --methods.", show_default="en, tr or zh by its looks"
        ),
    ] = None,
    meta: _Meta = None,
    meta_on: _MetaOn = None,
    cluster: Annotated[
        str | None,
        Option(
            metavar="FIELD",
            help="The field that names the independent units.",
            show_default="a speaker or author that repeats, or else document",
        ),
    ] = None,
    reference: Annotated[
        str | None, Option(help="The group to set the others against.", show_default="the first")
    ] = None,
    suffixes: Annotated[
        bool, Option("--suffixes", help="Count Turkish converbs by suffix, as -IncA.")
    ] = False,
    lexicon: Annotated[
        list[Path] | None,
        Option(help="Group by a table of connective and group, a word list or DiMLex XML."),
    ] = None,
    unit: Annotated[
        Literal["auto", "words", "characters"],
        Option(help="What rates are per 1,000 of; auto is characters in Chinese and Japanese."),
    ] = "auto",
    top: Annotated[
        int | None,
        Option(min=0, help="Only the commonest; 0 is all.", show_default="20 printed, 10 charted"),
    ] = None,
    types: _Types = None,
    senses: _Senses = None,
    connectives: _Connectives = None,
    min_score: _MinScore = 0.0,
    where: _Where = None,
    split: _Split = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
) -> None:
    """Count connectives, types or senses, and compare their rates between groups of texts.

    \b
    Examples:
      hf-discourse count parsed.jsonl --by level -o rates.xlsx
      hf-discourse count parsed.jsonl --by level --of sense --of type --corrected-by checked.jsonl
      hf-discourse count parsed.jsonl --indices -o indices.csv
    """
    from hf_discourse.exploring.checked_sample import CheckedSample
    from hf_discourse.exploring.connectives import Groups
    from hf_discourse.exploring.count_output import CHART_KINDS, write_count
    from hf_discourse.exploring.counting import Question, count_relations
    from hf_discourse.exploring.filters import Filters
    from hf_discourse.exploring.indices import index_rows, write_indices
    from hf_discourse.exploring.meta_sheet import with_sheet
    from hf_discourse.exploring.methods import methods_paragraph
    from hf_discourse.exploring.output import one_line, output_kind
    from hf_discourse.exploring.rates import Rates
    from hf_discourse.exploring.sources import Sources
    from hf_discourse.formats.jsonl import stream_documents

    read = Sources(sources, split, data_dir, encoding)
    inputs = [*read.paths, *(lexicon or ()), *filter(None, (meta, corrected_by))]
    kind = output_kind(output, inputs, also=CHART_KINDS)
    filters = Filters(types, senses, connectives, min_score, where)
    groups = Groups(lexicon) if lexicon else None
    counted = list(dict.fromkeys(map(str, of or ()))) or ["connective"]
    question = Question(counted, list(dict.fromkeys(by or ())), unit, suffixes, groups, cluster)
    entries, unmatched = with_sheet(read, meta, meta_on)
    if indices:
        if any((of, by, corrected_by, width, methods, cluster, reference, top)):
            raise DiscourseError(
                "--indices gives each document a row with all its fields; leave out --of, --by, "
                "--top and the options of tests and samples"
            )
        if kind in ("html", *CHART_KINDS):
            raise DiscourseError(f"{output}: --indices writes a table, such as .xlsx or .csv")
        write_indices(index_rows(entries, filters, question), output, unmatched)
        return
    checked = CheckedSample(stream_documents(corrected_by)) if corrected_by else None
    tally = count_relations(entries, filters, question, checked)
    tally.source_notes += unmatched
    rates = Rates(tally, reference, width)
    if output or not methods:
        write_count(rates, read.title, kind, output, top)
    if methods:
        print(one_line(methods_paragraph(rates, language or ())))


def sample(
    sources: _Sources,
    output: Annotated[Path, Option("--output", "-o", help="The sample, as a .jsonl file.")],
    words: Annotated[
        int, Option(min=1, help="How many in all, shared among the groups; characters in Chinese.")
    ] = 4000,
    by: Annotated[
        list[str] | None, Option(help="Draw from each group of this field. Repeat it for more.")
    ] = None,
    seed: Annotated[
        int | None, Option(help="The same seed draws the same sample.", show_default="0")
    ] = None,
    extend: Annotated[
        Path | None, Option(help="A sample to enlarge to --words, keeping all its corrections.")
    ] = None,
    meta: _Meta = None,
    meta_on: _MetaOn = None,
    split: _Split = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
) -> None:
    """Draw random passages to check, with which `count` corrects the parser's figures.

    \b
    Example:
      hf-discourse sample parsed.jsonl --words 4000 --by level --seed 1 -o sample.jsonl
      hf-discourse view sample.jsonl
      hf-discourse count parsed.jsonl --by level --of type --corrected-by corrected.jsonl
    """
    from hf_discourse.exploring import drawing
    from hf_discourse.exploring.meta_sheet import with_sheet
    from hf_discourse.exploring.output import tell
    from hf_discourse.exploring.sources import Sources
    from hf_discourse.formats.jsonl import read_documents
    from hf_discourse.formats.output import write_documents
    from hf_discourse.storage.files import check_not_input

    read = Sources(sources, split, data_dir, encoding)
    check_not_input(output, [*read.paths, *filter(None, (meta, extend))])
    drawing.check_target(output)
    entries, unmatched = with_sheet(read, meta, meta_on)
    fields = list(dict.fromkeys(by)) if by else None
    if extend:
        records = drawing.enlarged_sample(entries, words, read_documents(extend), fields, seed)
    else:
        records = drawing.draw_sample(entries, words, fields or (), seed or 0)
    write_documents(records, "jsonl", output)
    tell(output, [*unmatched, *drawing.describe(records)])


def search(
    sources: _Sources,
    connectives: _Connectives = None,
    types: _Types = None,
    senses: _Senses = None,
    min_score: _MinScore = 0.0,
    where: _Where = None,
    text: Annotated[str | None, Option(help="Text within either argument, in any case.")] = None,
    arg1: Annotated[str | None, Option(help="Text within Arg1.")] = None,
    arg2: Annotated[str | None, Option(help="Text within Arg2.")] = None,
    regex: Annotated[bool, Option("--regex", help="Those three are regular expressions.")] = False,
    sort: Annotated[
        Literal["text", "before", "after", "connective", "type", "sense", "score"],
        Option(help="The order of the lines; before and after are the nearest words."),
    ] = "text",
    sample: Annotated[int | None, Option(min=1, help="Draw this many at random.")] = None,
    seed: _Seed = 0,
    context: Annotated[int, Option(min=0, help="Characters on either side.")] = 60,
    brief: Annotated[bool, Option("--brief", help="Print only the lines in context.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help=f"{_TABLE}, or an .html page.")
    ] = None,
    meta: _Meta = None,
    meta_on: _MetaOn = None,
    split: _Split = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
) -> None:
    """List relations as a concordance: each connective in its context, with its arguments.

    \b
    Example:
      hf-discourse search parsed.jsonl --connective however --sort after -o however.html
    """
    from hf_discourse.exploring.concordance import Search
    from hf_discourse.exploring.filters import Filters
    from hf_discourse.exploring.meta_sheet import with_sheet
    from hf_discourse.exploring.output import output_kind
    from hf_discourse.exploring.search_output import write_hits
    from hf_discourse.exploring.sources import Sources

    read = Sources(sources, split, data_dir, encoding)
    kind = output_kind(output, [*read.paths, *filter(None, [meta])])
    filters = Filters(types, senses, connectives, min_score, where)
    asked = Search(filters, arg1, arg2, text, regex, context, sort, sample, seed)
    read, unmatched = with_sheet(read, meta, meta_on)
    write_hits(asked, read, kind, output, brief)
    for note in unmatched:
        remark(note)


def compare(
    a: Annotated[str, Argument(help=_SOURCE)],
    b: Annotated[str, Argument(help="Another annotation of the same texts.")],
    checked: Annotated[
        bool, Option("--checked", help="Only checked documents, and an error if there is none.")
    ] = False,
    everything: Annotated[
        bool, Option("--all", help="Every document, also where only some were checked or edited.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help=f"{_TABLE} of disagreements, or an .html page.")
    ] = None,
    as_json: options.Json = False,
    types: _Types = None,
    senses: _Senses = None,
    connectives: _Connectives = None,
    min_score: _MinScore = 0.0,
    where: _Where = None,
    split: _Split = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
) -> None:
    """Measure the agreement of two annotations of the same texts, and list where they differ.

    \b
    Example:
      hf-discourse compare parsed.jsonl corrected.jsonl -o disagreements.xlsx
    """
    from hf_discourse.exploring.comparison import Comparison, Scope
    from hf_discourse.exploring.filters import Filters
    from hf_discourse.exploring.output import output_kind
    from hf_discourse.exploring.sources import Sources

    first, second = (Sources([name], split, data_dir, encoding) for name in (a, b))
    kind = output_kind(output, first.paths + second.paths)
    filters = Filters(types, senses, connectives, min_score, where)
    if checked and everything:
        raise DiscourseError("give --checked or --all, not both")
    scope: Scope = "checked" if checked else "all" if everything else "auto"
    Comparison(first, second, filters, scope).write(kind, output, as_json)


def view(
    sources: _Sources,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The page.", show_default="SOURCE.html, opened at once"),
    ] = None,
    where: _Where = None,
    sample: Annotated[int | None, Option(min=1, help="Draw this many documents.")] = None,
    seed: _Seed = 0,
    split: _Split = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
) -> None:
    """Open parsed output or a corpus in a page, to read and correct it. Nothing is parsed.

    \b
    Example:
      hf-discourse view sample.jsonl -o check.html
    """
    from hf_discourse.exploring.filters import Filters
    from hf_discourse.exploring.sources import Sources
    from hf_discourse.exploring.viewing import write_viewer

    read = Sources(sources, split, data_dir, encoding)
    write_viewer(read, Filters(where=where), output, sample, seed)
