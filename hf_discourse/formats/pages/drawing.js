// A document's text, cut wherever a span starts or ends. Only those near the screen are drawn.

import { characters, documentAt, documents, element, PARTS, slice } from "./data.js";
import { isShown } from "./filters.js";
import {
  anchorOf,
  describe,
  inTextOrder,
  isContext,
  isDoubtful,
  level1Of,
  problemOf,
  senseOf,
  spansOf,
  typeOf,
} from "./relations.js";

const nearScreen = new Set();
let litNodes = [];

export const textOf = (doc) => doc.section.querySelector(".text");
export const handlesOf = (doc, relation) => doc.drawn?.handles.get(relation.number) ?? [];

function segmentsIn(doc, spans) {
  const { segments, places } = doc.drawn;
  return spans.flatMap(([start, end]) => segments.slice(places.get(start), places.get(end)));
}

function markHandles(doc, relation, handles, ordinal) {
  const sense = relation.senses[0]?.split(".").at(-1);
  const bare = relation.connective.length && relation.type !== "AltLex";
  const label = [!(bare && sense) && relation.type, sense].filter(Boolean).join(" · ");
  const invalid = Boolean(problemOf(doc, relation));
  for (const handle of handles) {
    handle.dataset.relation = relation.number;
    handle.dataset.type = typeOf(relation);
    handle.dataset.sense = level1Of(senseOf(relation));
    handle.title = describe(relation);
    handle.classList.toggle("doubtful", isDoubtful(relation));
    handle.classList.toggle("invalid", invalid);
  }
  const sign = invalid ? " !" : relation.edited ? " ✎" : isDoubtful(relation) ? " ?" : "";
  handles.at(-1).dataset.label = label + sign;
  handles.at(-1).dataset.ordinal = ordinal;
}

function draw(doc) {
  const cuts = doc.relations.flatMap((r) => [anchorOf(r), ...spansOf(r).flat()]);
  cuts.push(...(doc.passage ?? []));
  const edges = [...new Set([0, characters(doc).length, ...cuts])].sort((a, b) => a - b);
  const segments = edges.map((start, index) =>
    element("span", { className: "segment" }, slice(doc, start, edges[index + 1] ?? start)),
  );
  segments.forEach((segment, index) => {
    segment.classList.toggle("context", isContext(doc, edges[index]));
  });
  const places = new Map(edges.map((edge, index) => [edge, index]));
  doc.drawn = { relations: doc.relations, edges, segments, places, handles: new Map() };
  const drawing = document.createDocumentFragment();
  for (const segment of segments) drawing.append(segment);
  inTextOrder(doc.relations).forEach((relation, index) => {
    let handles = segmentsIn(doc, relation.connective);
    if (handles.length && !handles.some((segment) => segment.dataset.relation)) {
      for (const segment of handles) segment.classList.add("connective");
    } else {
      // It has no connective, or shares one with an earlier relation.
      handles = [element("span", { className: "marker" })];
      segments[places.get(anchorOf(relation))].before(handles[0]);
    }
    markHandles(doc, relation, handles, index + 1);
    doc.drawn.handles.set(relation.number, handles);
  });
  textOf(doc).replaceChildren(drawing);
}

export function refresh(doc) {
  if (doc.drawn?.relations !== doc.relations) draw(doc);
  for (const relation of doc.relations) {
    const shown = isShown(doc, relation);
    for (const handle of handlesOf(doc, relation)) {
      handle.classList.toggle("off", !shown);
      handle.tabIndex = shown ? 0 : -1;
    }
  }
}

export function refreshNearScreen() {
  for (const doc of nearScreen) refresh(doc);
}

export function light(doc, relation) {
  for (const node of litNodes) node.classList.remove("arg1", "arg2", "current");
  litNodes = [];
  if (!relation) return;
  if (doc.drawn?.relations !== doc.relations) refresh(doc);
  for (const part of Object.keys(PARTS)) {
    const isHandle = part === "connective";
    for (const node of isHandle ? handlesOf(doc, relation) : segmentsIn(doc, relation[part])) {
      node.classList.add(isHandle ? "current" : part);
      litNodes.push(node);
    }
  }
}

export function setUpDrawing() {
  const onCrossing = (entries) => {
    for (const { target, isIntersecting } of entries) {
      nearScreen[isIntersecting ? "add" : "delete"](documentAt(target));
      if (isIntersecting) refresh(documentAt(target));
    }
  };
  const observer = new IntersectionObserver(onCrossing, { root: document, rootMargin: "150% 0px" });
  for (const doc of documents) observer.observe(doc.section);
  for (const doc of documents.slice(0, 1)) {
    nearScreen.add(doc);
    refresh(doc);
  }
}
