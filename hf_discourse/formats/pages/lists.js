// The lists of types and senses. Options that the keys pass over change nothing until one is chosen.

import { current, goTo, step } from "./current.js";
import { say } from "./data.js";

const choosers = new Map();
const shownValues = new Map();
let typed = "";
let passing = false;
let pointed = false;

const isPending = (list) => list.value !== shownValues.get(list);

export function showValue(list, value) {
  list.value = value;
  shownValues.set(list, list.value);
}

function accept(list) {
  say("");
  if (current() && isPending(list)) choosers.get(list)(list.value);
}

/** Takes the option that is showing, and gives the keys back to the text. */
export function leaveList(list) {
  if (!choosers.has(list)) return;
  accept(list);
  list.blur();
  if (current()) goTo(current(), "nearest");
}

function cancel(list) {
  list.value = shownValues.get(list);
  leaveList(list);
}

/** Unlike the browser's own search, it waits for a slow typist, and finds a level 3 too. */
function typeLetter(list, letter) {
  const starts = (start) => (option) => `.${option.text.toLowerCase()}`.includes(`.${start}`);
  const options = [...list.options];
  const continued = typed && options.find(starts(typed + letter));
  if (!continued && (typed || isPending(list)) && "np".includes(letter)) {
    leaveList(list);
    return step(letter === "n" ? 1 : -1);
  }
  const onward = typed === letter ? options.slice(list.selectedIndex + 1) : [];
  const found = continued || [...onward, ...options].find(starts(letter));
  typed = continued ? typed + letter : letter;
  if (found) found.selected = true;
}

/** Whether a list takes this key. One that the pointer opened and closed again takes no letters. */
export const isForList = (list, key) => choosers.has(list) && !(pointed && key.length === 1);

export function listAction(list, key) {
  if (key === "enter") return () => leaveList(list);
  if (key === "escape") return () => cancel(list);
  if (/^[a-z+-]$/.test(key)) return () => typeLetter(list, key);
  if (key === "shift") return null;
  // The browser moves the list itself, and reports a change before this key's turn is over.
  [typed, passing] = ["", true];
  setTimeout(() => {
    passing = false;
  });
  return null;
}

export function setUpList(list, choose) {
  choosers.set(list, choose);
  list.addEventListener("pointerdown", () => {
    [pointed, passing] = [true, false];
  });
  list.addEventListener("change", () => passing || leaveList(list));
  list.addEventListener("blur", () => {
    if (document.activeElement === list) return; // only the window lost the focus
    [typed, pointed, passing] = ["", false, false];
    accept(list);
  });
}
