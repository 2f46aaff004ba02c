// Ties the pointer and the keys to the other modules, and starts the page.

import {
  current,
  display,
  goTo,
  hold,
  leaveIfOffScreen,
  readingPlace,
  relationAt,
  startAfresh,
  step,
  visit,
} from "./current.js";
import { byId, documentAt, documents, editable, say } from "./data.js";
import { refresh, refreshNearScreen, setUpDrawing } from "./drawing.js";
import {
  addRelation,
  deleteRelation,
  redo,
  save,
  setPart,
  setUpEditor,
  toggleChecked,
  undo,
  unfold,
} from "./editor.js";
import { countShown, setUpFilters } from "./filters.js";
import { isForList, leaveList, listAction } from "./lists.js";
import { setUpPrinting } from "./printing.js";
import { overlap, spansOf, withPartsNamed } from "./relations.js";
import { caretIn, selectByWord, selectedSpan } from "./selection.js";
import { setUpWork, work } from "./work.js";

const TYPED_FIELD = "input:not([type=checkbox])";
const ONCE_ONLY = ["a", "x", "t", "s"];
let hovered = null;
let pressing = false;

function showPanel(open) {
  byId("fold").ariaExpanded = String(open);
  document.body.classList.toggle("filtering", open);
}

function focusControl(id) {
  if (!current()) return say("Choose a relation first.");
  unfold(true);
  if (byId(id).disabled) return say(`${current().relation.type} has no sense.`);
  byId(id).focus();
  say("Type its name or use ↑ ↓. Enter chooses, and Esc cancels.");
}

const READING_KEYS = {
  n: () => step(1),
  p: () => step(-1),
  "/": () => {
    showPanel(true);
    byId("query").focus();
  },
};
const EDITING_KEYS = {
  t: () => focusControl("type"),
  s: () => focusControl("sense"),
  c: (shift) => setPart("connective", shift),
  1: (shift) => setPart("arg1", shift),
  2: (shift) => setPart("arg2", shift),
  a: addRelation,
  x: () => toggleChecked(readingPlace().doc),
  delete: deleteRelation,
  backspace: deleteRelation,
  arrowright: (shift) => selectByWord(readingPlace(), 1, shift),
  arrowleft: (shift) => selectByWord(readingPlace(), -1, shift),
};
const CONTROL_KEYS = { s: save, z: (shift) => (shift ? redo() : undo()), y: redo };

function leaveField(field, key) {
  showPanel(false);
  field.blur();
  if (key === "enter" && field.id === "query") step(1);
  else if (current()) goTo(current());
}

function letGo() {
  showPanel(false);
  say("");
  getSelection().removeAllRanges();
  hovered = null;
  hold(null);
}

/** On a keyboard of another script, a key stands for the Latin letter in its place. */
export function keyOf({ key = "", code = "" }) {
  if (/^Digit[12]$/.test(code)) return code.at(-1);
  if (/^Key/.test(code) && !/[\p{sc=Latin}/]/u.test(key)) return code.at(-1).toLowerCase();
  return code === "Slash" && /^[^\p{sc=Latin}\p{P}]/u.test(key) ? "/" : key.toLowerCase();
}

function controlAction(target, key) {
  if (!editable || !CONTROL_KEYS[key] || (key !== "s" && target.matches(TYPED_FIELD))) return null;
  return (shift) => {
    leaveList(target);
    CONTROL_KEYS[key](shift);
  };
}

function actionFor(event) {
  const { target } = event;
  const key = keyOf(event);
  if (!key || event.altKey || event.isComposing || !documents.length) return null;
  if (event.ctrlKey || event.metaKey) return controlAction(target, key);
  if (isForList(target, key)) return listAction(target, key);
  if (event.repeat && ONCE_ONLY.includes(key) && !target.matches(TYPED_FIELD)) return null;
  const field = target.closest(key.length > 1 ? `select, ${TYPED_FIELD}` : TYPED_FIELD);
  if (field) return ["enter", "escape"].includes(key) && (() => leaveField(field, key));
  if (key === "escape") return letGo;
  const focused = key === "enter" && relationAt(target);
  if (focused) return () => hold(focused);
  return READING_KEYS[key] ?? (editable && EDITING_KEYS[key]);
}

/** A few selected words are copied as they are, and a selected relation with its parts named. */
function copyRelation(event) {
  const found = current() ?? hovered;
  if (!found || document.activeElement.matches("input")) return;
  const span = selectedSpan();
  if (!getSelection().isCollapsed) {
    const { connective, arg1, arg2 } = found.relation;
    const edges = spansOf(found.relation).flat();
    if (span?.doc !== found.doc) return;
    const touched = [connective, arg1, arg2].filter((s) => overlap(s, [[span.start, span.end]]));
    if (touched.length < 2 || span.start < Math.min(...edges) || span.end > Math.max(...edges))
      return;
  }
  event.clipboardData.setData("text/plain", withPartsNamed(found.doc, found.relation));
  event.preventDefault();
  say("Copied the relation.");
}

const listeners = {
  keydown(event) {
    pressing = false;
    leaveIfOffScreen();
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action(event.shiftKey);
  },
  mouseover({ target }) {
    if (current() || pressing) return;
    // It stays lit on the way to its arguments, so that they can be selected.
    hovered = relationAt(target) ?? (target.closest(".text") ? hovered : null);
    display(hovered);
  },
  mousedown({ target }) {
    pressing = true;
    // Chromium starts no selection on an element that is taking the focus.
    const handle = target.closest(".connective[tabindex]");
    const order = handle?.tabIndex;
    handle?.removeAttribute("tabindex");
    setTimeout(() => handle?.setAttribute("tabindex", order));
    if (documentAt(target)) visit(documentAt(target));
    if (!current() && hovered && target.closest(".text :is(.arg1, .arg2, .current)")) hold(hovered);
  },
  mouseup() {
    pressing = false;
  },
  click({ target }) {
    // A drag that starts on another connective selects text, and keeps the relation.
    const found = relationAt(target);
    if (found && (getSelection().isCollapsed || target.matches(".marker"))) {
      say("");
      hold(found);
    } else if (documentAt(target)) visit(documentAt(target), caretIn(documentAt(target)));
    const linked = documents.find((doc) => doc.link === target);
    if (linked) {
      letGo();
      visit(linked);
    }
  },
  focusin({ target }) {
    if (pressing || !documentAt(target)) return;
    const found = relationAt(target);
    if (!found) return visit(documentAt(target));
    hold(found);
    target.scrollIntoView({ block: "nearest" });
  },
  scroll: leaveIfOffScreen,
  copy: copyRelation,
};
for (const [name, listener] of Object.entries(listeners)) document.addEventListener(name, listener);

byId("fold").addEventListener("click", () => showPanel(byId("fold").ariaExpanded !== "true"));
byId("next").addEventListener("click", () => step(1));
byId("previous").addEventListener("click", () => step(-1));
byId("copy").addEventListener("click", () => {
  getSelection().removeAllRanges();
  document.execCommand("copy");
});
work.addEventListener("change", ({ detail: changed }) => {
  for (const doc of changed) {
    doc.section.querySelector(".checked").checked = doc.checked;
    if (doc.drawn) refresh(doc);
  }
  hovered = null;
  countShown();
  display(current());
});

// What is scrolled to must not end up under a bar, whatever the zoom.
const bars = new ResizeObserver((entries) => {
  for (const { target } of entries)
    document.documentElement.style.setProperty(`--${target.localName}`, `${target.offsetHeight}px`);
});
for (const bar of document.querySelectorAll("header, footer")) bars.observe(bar);

for (const doc of documents) doc.section.querySelector(".checked").checked = doc.checked;
setUpFilters(() => {
  startAfresh();
  hold(null);
  refreshNearScreen();
});
setUpEditor();
setUpPrinting();
unfold(editable && matchMedia("(min-width: 60rem) and (min-height: 36rem)").matches);
countShown();
setUpDrawing();
if (editable) setUpWork();
