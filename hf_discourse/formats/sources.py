"""Which files hold the texts to parse, and of what kind each one is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from hf_discourse.errors import DiscourseError
from hf_discourse.formats.tables.reading import TABLE_SUFFIXES
from hf_discourse.storage.files import STDIN, visible_files
from hf_discourse.storage.streams import format_suffix

KINDS = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".md", ".markdown", ".rmd", ".qmd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".docm"), "docx"),
    **dict.fromkeys((".xml", ".tei"), "tei"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    ".cha": "chat",
    ".pdf": "pdf",
    ".conllu": "conllu",
    **TABLE_SUFFIXES,
}
_MARKUP = """
    .adoc .ann .ass .bib .conll .conllup .css .cupt .dfxp .eaf .eml .exb .flextext .fodt .ics .ini
    .ipynb .js .latex .mbox .msg .py .rdf .rels .rs3 .rs4 .rss .rst .sbv .sgm .sgml .smi .sql .ssa
    .sub .svg .tcf .tex .textgrid .tmx .tok .toml .trs .ttml .vcf .vert .vrt .xlf .xliff .xmi
    .yaml .yml
"""
_WHAT_TO_DO = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), "save it as .docx"),
    ".numbers": "save it as .xlsx",
    **dict.fromkeys(_MARKUP.split(), "save its prose as plain text, or give --input-format text"),
    **dict.fromkeys((".epub", ".ppt", ".pptx", ".mht", ".mhtml"), "save it as PDF or plain text"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz", ".zst"), "unpack it"),
}


@dataclass(frozen=True)
class Source:
    path: Path
    subfolder: str = ""
    in_folder: bool = False
    beside_documents: bool = False
    """Whether it lies in a folder of whole documents, where a table may only describe them."""


def why_unread(path: Path) -> str | None:
    suffix = format_suffix(path)
    return f"{suffix} files are not read; {fix}" if (fix := _WHAT_TO_DO.get(suffix)) else None


def list_sources(paths: Iterable[Path], note: Callable[[str], None]) -> list[Source]:
    """A folder gives its files of every known kind, at any depth."""
    sources = []
    for path in paths:
        if path == STDIN or not path.is_dir():
            sources.append(Source(path))
            continue
        files = visible_files(path)
        known = [file for file in files if format_suffix(file) in ("", *KINDS)]
        if not known:
            hint = next(filter(None, map(why_unread, files)), None)
            raise DiscourseError(
                f"{path}: holds no texts, documents or tables, such as .txt, .docx or .csv files"
                + f"; {hint}" * bool(hint)
            )
        for other in sorted(set(files) - set(known)):
            fix = why_unread(other) or "name it on the command line if it is plain text"
            note(f"{other}: skipped; {fix}")
        has_documents = any(format_suffix(file) not in TABLE_SUFFIXES for file in known)
        sources += (
            Source(file, "/".join(file.parent.relative_to(path).parts), True, has_documents)
            for file in known
        )
    return sources
