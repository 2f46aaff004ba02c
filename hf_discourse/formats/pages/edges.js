// Where a selected connective or argument starts and ends.

const FILLER = /[\p{P}\p{Z}\p{Cc}\p{Cf}]/u;
const SIGN = /[%％٪‰#@§&*′″]/;
const QUOTE = /\p{Quotation_Mark}/u;
const WORDLIKE = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u;

/** Without space and punctuation at its ends, except at the offsets that `keeps` takes. */
export function trimmed(text, [start, end], keeps = () => false) {
  const goes = (at) => FILLER.test(text[at]) && !keeps(at);
  while (start < end && goes(start)) start++;
  while (start < end && goes(end - 1)) end--;
  return [start, end];
}

/** The offsets of the brackets and quotation marks whose partner is in the span too. */
function pairedMarks(text, [start, end]) {
  const [paired, brackets, quotes] = [new Set(), [], []];
  for (let at = start; at < end; at++) {
    const [before, mark, after] = [text[at - 1] ?? " ", text[at], text[at + 1] ?? " "];
    if (/['’]/.test(mark) && WORDLIKE.test(before) && WORDLIKE.test(after)) continue;
    const isQuote = QUOTE.test(mark);
    const faces = (side) => /[«»]/.test(mark) || /\S/.test(side); // French sets a space inside
    const opened = isQuote ? quotes : brackets;
    if (opened.length && (isQuote ? faces(before) : /\p{Pe}/u.test(mark)))
      paired.add(opened.pop()).add(at);
    else if (isQuote ? faces(after) : /\p{Ps}/u.test(mark)) opened.push(at);
  }
  return paired;
}

/** As in the parser's output, an argument keeps a sign such as `%`, and both marks of a pair. */
export function argumentEdges(text, span) {
  const paired = pairedMarks(text, span);
  const isMinus = (at) => text[at] === "-" && at < span[1] - 1 && /\d/.test(text[at + 1]);
  return trimmed(text, span, (at) => paired.has(at) || SIGN.test(text[at]) || isMinus(at));
}

/** Words that the keys select take in the marks beside them, which no key reaches otherwise. */
export function withMarks(text, [start, end]) {
  const beside = (from, to) => Array.from(text.slice(Math.max(0, from), to)).join("");
  const before = /[\p{Ps}\p{Pi}"'%#@§]*$/u.exec(beside(start - 4, start))[0];
  const after = /^([.,!?。，！？]?[\p{Pe}\p{Pf}"'%％‰])*/u.exec(beside(end, end + 4))[0];
  return argumentEdges(text, [start - before.length, end + after.length]);
}
