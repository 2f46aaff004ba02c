"""Print known paragraphs as PDFs with three programs, read them back, and time long files.

python scripts/pdf_reading.py /tmp/pdfs -o results/pdf_reading.json

It needs Debian's chromium, libreoffice-writer, texlive-latex-recommended, lmodern, fonts-noto-cjk,
latex-cjk-chinese and latex-cjk-chinese-arphic-gbsn00lp. A PDF that is in the folder is kept.
"""

import json
import platform
import random
import re
import subprocess
import time
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import pypdfium2
import typer

from hf_discourse.formats.documents.pdf import read_paragraphs
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.files import write_json

LABELS = Path(__file__).parents[1] / "hf_discourse/corpora/bank/labels"
HEAD, PARAGRAPHS, SECTION = "Notes on Everyday Prose", 40, 8
# Sentences that all three programs can set with no markup.
PLAIN = {
    "en": r"[A-Z][A-Za-z0-9 ,.;:?’-]+[.?]",
    "tr": r"[A-ZÇİÖŞÜ][A-Za-z0-9çğıöşüÇĞİÖŞÜâ ,.;:?’-]+[.?]",
    "zh": r"[\u4e00-\u9fff，。；：？、]+[。？]",
}


@dataclass(frozen=True)
class Layout:
    columns: int = 1
    justified: bool = False
    indented: bool = False
    """Otherwise a gap parts the paragraphs."""
    double_spaced: bool = False
    """With line numbers, except in Chromium, which has none."""


LAYOUTS = {
    "ragged": Layout(),
    "justified": Layout(justified=True, indented=True),
    "two-columns": Layout(2, justified=True, indented=True),
    "double-spaced": Layout(indented=True, double_spaced=True),
}


def known_text(language: str, seed: str) -> list[str]:
    """A title, then paragraphs of the bank's own short texts, under a heading now and then."""
    files = sorted((LABELS / f"bank-{language}").glob("*-written-*.jsonl"))
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    texts = sorted({json.loads(line)["text"].replace("'", "’") for line in lines})
    texts = [text for text in texts if re.fullmatch(PLAIN[language], text) and "--" not in text]
    if language == "zh":  # TeX's font has simplified characters only
        texts = [text for text in texts if text.encode("gb2312", "ignore").decode("gb2312") == text]
    chance, gap = random.Random(seed), "" if language == "zh" else " "
    chance.shuffle(texts)
    title = {"en": "What Happened Next", "tr": "Sonra Neler Oldu", "zh": "后来的事情"}[language]
    sizes = [chance.randint(1, 12) for _ in range(PARAGRAPHS)]
    text = [title]
    for number, size in enumerate(sizes):
        if number % SECTION == 0:
            words = re.findall(r"[^\W\d]{1,12}", texts.pop())[:3]
            text.append(f"{number // SECTION + 1} {gap.join(words)}")
        text.append(gap.join(texts.pop() for _ in range(size)))
    return text


def marked(text: list[str], heading: str, paragraph: str) -> list[str]:
    """Below the title. Only a heading starts with a digit."""
    return [(heading if p[0].isdigit() else paragraph).replace("…", p) for p in text[1:]]


def html(text: list[str], language: str, layout: Layout) -> str:
    return f"""<!doctype html><html lang={language}><meta charset=utf-8><style>
        @page {{ size: A4; margin: 25mm;
          @top-center {{ content: "{HEAD}"; font-size: 9pt }}
          @bottom-center {{ content: counter(page) }} }}
        body {{ font: 11pt/{2.3 if layout.double_spaced else 1.3} "Liberation Serif",
          "Noto Serif CJK SC"; text-align: {"justify" if layout.justified else "left"} }}
        main {{ columns: {layout.columns}; column-gap: 7mm }}
        p {{ {"margin: 0; text-indent: 2em" * layout.indented} }}
        </style><h1>{text[0]}</h1><main>{"".join(marked(text, "<h3>…</h3>", "<p>…"))}</main>"""


def open_document(text: list[str], language: str, layout: Layout) -> str:
    base = "urn:oasis:names:tc:opendocument:xmlns"
    spacing = 'fo:text-indent="8mm"' if layout.indented else 'fo:margin-bottom="8pt"'
    body = "".join(marked(text, *(f'<text:p text:style-name="{s}">…</text:p>' for s in "HP")))
    return f"""<?xml version="1.0" encoding="UTF-8"?>
        <office:document xmlns:office="{base}:office:1.0" xmlns:text="{base}:text:1.0"
          xmlns:style="{base}:style:1.0" xmlns:fo="{base}:xsl-fo-compatible:1.0"
          office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
        <office:styles>
          <style:style style:name="P" style:family="paragraph">
            <style:paragraph-properties {spacing}
              fo:line-height="{200 if layout.double_spaced else 100}%"
              fo:text-align="{"justify" if layout.justified else "start"}"/>
            <style:text-properties fo:font-size="12pt" style:font-size-asian="12pt"
              style:font-family-asian="Noto Serif CJK SC"
              style:language-asian="zh" style:country-asian="CN"/></style:style>
          <style:style style:name="T" style:family="paragraph">
            <style:text-properties fo:font-size="20pt" style:font-size-asian="20pt"/></style:style>
          <style:style style:name="H" style:family="paragraph">
            <style:paragraph-properties fo:margin-top="12pt" fo:margin-bottom="6pt"/>
            <style:text-properties fo:font-size="14pt" style:font-size-asian="14pt"/></style:style>
          <text:linenumbering-configuration text:increment="5" text:offset="5mm"
            text:number-lines="{str(layout.double_spaced).lower()}" style:num-format="1"/>
        </office:styles>
        <office:automatic-styles>
          <style:style style:name="S" style:family="section"><style:section-properties>
            <style:columns fo:column-count="{layout.columns}" fo:column-gap="7mm"/>
          </style:section-properties></style:style>
          <style:page-layout style:name="L">
            <style:page-layout-properties fo:page-width="210mm" fo:page-height="297mm"
              fo:margin-left="25mm" fo:margin-right="25mm" fo:margin-top="20mm"
              fo:margin-bottom="20mm"/>
            <style:header-style><style:header-footer-properties fo:margin-bottom="5mm"/>
            </style:header-style>
            <style:footer-style><style:header-footer-properties fo:margin-top="5mm"/>
            </style:footer-style></style:page-layout>
        </office:automatic-styles>
        <office:master-styles><style:master-page style:name="Standard" style:page-layout-name="L">
          <style:header><text:p>{HEAD}</text:p></style:header>
          <style:footer><text:p>Page <text:page-number/></text:p></style:footer>
        </style:master-page></office:master-styles>
        <office:body><office:text><text:p text:style-name="T">{text[0]}</text:p>
          <text:section text:name="main" text:style-name="S">{body}</text:section>
        </office:text></office:body></office:document>"""


def latex(text: list[str], language: str, layout: Layout) -> str:
    """The default font draws each accent apart from its letter, and Latin Modern does not."""
    title = rf"\centerline{{\LARGE {text[0]}}}\bigskip"
    lines = [
        r"\documentclass[11pt,a4paper]{article}\usepackage{setspace,lineno,fancyhdr}",
        r"\usepackage[T1]{fontenc}\usepackage{lmodern}" * (layout.justified and layout.columns < 2),
        r"\usepackage{CJKutf8}" * (language == "zh"),
        r"\usepackage{parskip}" * (not layout.indented),
        rf"\pagestyle{{fancy}}\fancyhead[L]{{{HEAD}}}\sloppy\begin{{document}}",
        r"\begin{CJK*}{UTF8}{gbsn}" * (language == "zh"),
        rf"\twocolumn[{title}]" if layout.columns == 2 else title,
        r"\doublespacing\linenumbers" * layout.double_spaced,
        r"\rightskip=0pt plus 3em" * (not layout.justified),
        *marked(text, r"\subsection*{…}", "…"),
        r"\clearpage\end{CJK*}" * (language == "zh"),
        r"\end{document}",
    ]
    return "\n\n".join(lines)


PROGRAMS = {
    "chromium": (
        html,
        ".html",
        "chromium --headless --no-sandbox --disable-background-networking --no-pdf-header-footer "
        "--user-data-dir=chromium --print-to-pdf={name}.pdf {name}.html",
    ),
    "libreoffice": (open_document, ".fodt", "soffice --headless --convert-to pdf {name}.fodt"),
    "pdflatex": (latex, ".tex", "pdflatex -interaction=batchmode {name}.tex"),
}


def measure(folder: Path, program: str, language: str, layout: str) -> dict[str, Any]:
    """A paragraph counts if it comes out in its place, and equal in every character."""
    name = f"{program}-{language}-{layout}"
    path, known = folder / f"{name}.pdf", folder / f"{name}.json"
    if not path.exists():
        write_json(known, text := known_text(language, name))
        source, suffix, command = PROGRAMS[program]
        path.with_suffix(suffix).write_text(source(text, language, LAYOUTS[layout]), "utf-8")
        words = command.format(name=name).split()
        subprocess.run(words, cwd=folder, check=True, capture_output=True)
    text, found = json.loads(known.read_text("utf-8")), read_paragraphs(Request(path, ()))
    blocks = SequenceMatcher(None, text, found, autojunk=False).get_matching_blocks()
    return {"file": name, "paragraphs": len(text), "whole": sum(block.size for block in blocks)}


def seconds_for(folder: Path, pages: int) -> float:
    """Of processor time, at best of three, on pages that the set has."""
    sources = [pypdfium2.PdfDocument(path) for path in sorted(folder.glob("*-en-two-columns.pdf"))]
    long = pypdfium2.PdfDocument.new()
    for number in range(pages):
        long.import_pages(sources[number % len(sources)], [number % 2])
    long.save(path := folder / f"{pages}-pages.pdf")
    times = []
    for _ in range(3):
        start = time.process_time()
        read_paragraphs(Request(path, ()))
        times.append(time.process_time() - start)
    return round(min(times), 2)


def main(folder: Path, output: Annotated[Path, typer.Option("--output", "-o")]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    files = [measure(folder, *choice) for choice in product(PROGRAMS, PLAIN, LAYOUTS)]
    whole, total = (sum(file[key] for file in files) for key in ("whole", "paragraphs"))
    summary = {
        "paragraphs": total,
        "whole": whole,
        "percent": round(100 * whole / total, 1),
        "seconds_by_pages": {pages: seconds_for(folder, pages) for pages in (30, 300)},
        "machine": f"one core, {platform.machine()}",
    }
    write_json(output, summary | {"files": files})
    print(json.dumps(summary, indent=1))


if __name__ == "__main__":
    typer.run(main)
