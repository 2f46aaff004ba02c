// The selected text, as offsets into its document.

import { characters, documentAt } from "./data.js";
import { refresh, textOf } from "./drawing.js";
import { argumentEdges, trimmed, withMarks } from "./edges.js";

const LETTER = /[\p{L}\p{M}\p{N}]/u;
const WORD_BY_ITSELF = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

function offsetOf(doc, node, offset) {
  const range = document.createRange();
  range.selectNodeContents(textOf(doc));
  const side = range.comparePoint(node, offset);
  if (side) return side < 0 ? 0 : characters(doc).length;
  range.setEnd(node, offset);
  return Array.from(range.toString()).length;
}

/** Where the text was last clicked. */
export function caretIn(doc) {
  const { anchorNode, anchorOffset } = getSelection();
  return documentAt(anchorNode) === doc ? offsetOf(doc, anchorNode, anchorOffset) : 0;
}

/** Its words, and under `argument` the same with the marks that belong to them. Null if none. */
export function selectedSpan() {
  const selection = getSelection();
  const doc = documentAt(selection.anchorNode);
  if (!doc?.drawn || selection.isCollapsed) return null;
  const from = offsetOf(doc, selection.anchorNode, selection.anchorOffset);
  const to = offsetOf(doc, selection.focusNode, selection.focusOffset);
  const text = characters(doc);
  const whole = [Math.min(from, to), Math.max(from, to)];
  const [start, end] = trimmed(text, whole);
  const argument = argumentEdges(text, whole);
  return start < end ? { doc, start, end, argument, backward: to < from } : null;
}

function pointAt(doc, offset) {
  const { edges, segments } = doc.drawn;
  const index = edges.findLastIndex((edge) => edge <= offset);
  const node = segments[index].firstChild;
  const before = Array.from(node.data).slice(0, offset - edges[index]);
  return [node, before.join("").length];
}

/** The nearest word after an offset (`way` 1) or before it (-1), as its near and far edges. */
function wordBeside(doc, offset, way) {
  const text = characters(doc);
  const ahead = (at) => text[way > 0 ? at : at - 1];
  const joins = (at) => LETTER.test(ahead(at) ?? "") && !WORD_BY_ITSELF.test(ahead(at));
  let near = offset;
  while (ahead(near) !== undefined && !LETTER.test(ahead(near))) near += way;
  if (ahead(near) === undefined) return null;
  let far = near + way;
  if (joins(near)) while (joins(far)) far += way;
  return [near, far];
}

/** Selects the word to the right (`side` 1) or left (-1), or moves the selection's free end over it. */
export function selectByWord(place, side, extend) {
  const span = selectedSpan();
  const { doc } = span ?? place;
  const way = textOf(doc).dir === "rtl" ? -side : side;
  refresh(doc);
  let ends;
  if (span && extend) {
    const single = wordBeside(doc, span.start, 1)?.[1] >= span.end;
    const backward = single ? way < 0 : span.backward;
    const [fixed, free] = backward ? [span.end, span.start] : [span.start, span.end];
    const word = wordBeside(doc, free, way);
    ends = word && [fixed, word[1]];
  } else {
    ends = wordBeside(doc, span ? (way > 0 ? span.end : span.start) : place.offset, way);
  }
  if (!ends) return;
  const edges = withMarks(characters(doc), [Math.min(...ends), Math.max(...ends)]);
  if (ends[1] < ends[0]) edges.reverse();
  const [anchor, focus] = edges.map((offset) => pointAt(doc, offset));
  getSelection().setBaseAndExtent(...anchor, ...focus);
  const caret = document.createRange();
  caret.setStart(...focus);
  const { top, bottom } = caret.getBoundingClientRect();
  const bar = (name) => document.querySelector(name).getBoundingClientRect();
  if (bottom)
    scrollBy(0, Math.min(0, top - bar("header").bottom) + Math.max(0, bottom - bar("footer").top));
}
