"use strict";
// Finds the cells that typed words mean. Nothing here changes the page.

const STROKED = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss" };
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const TERM = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");
const LETTER = new RegExp(`(?![${UNSPACED}])[\\p{L}\\p{N}]`, "u");

/** Without differences of case, accent and width. */
function fold(text) {
  return text
    .toLowerCase()
    .replace(/[^\0-\x7f\u4e00-\u9fff]{1,64}/g, (run) =>
      run.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[øłđðıæœþß]/g, (letter) => STROKED[letter]),
    );
}

/** A word must begin a word of the text, so that "tern" does not find "internal". */
function hasWord(text, word, whole) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!LETTER.test(text[at - 1] ?? "") && !(whole && LETTER.test(text[at + word.length] ?? ""))) return true;
  }
  return false;
}

/** Chinese is typed without spaces, so each character need only be found beside one of its neighbours. */
function hasRun(text, run) {
  if (run.length === 1) return text.includes(run);
  let isPaired = false;
  for (let at = 0; at < run.length; at++) {
    const startsPair = at + 1 < run.length && text.includes(run.slice(at, at + 2));
    if (!isPaired && !startsPair) return false;
    isPaired = startsPair;
  }
  return true;
}

/**
 * The cells that match, or null when nothing is typed. A name wins over a question or a value, and those over the
 * evidence, where other vendors' pages may mention the name. A cell has the folded `name`, `face` and `evidence()`.
 */
function search(cells, typed) {
  const terms = [...fold(typed).matchAll(TERM)];
  if (!terms.length) return null;
  const holds = (text, whole) => terms.every(([term, run]) => (run ? hasRun(text, run) : hasWord(text, term, whole)));
  const asWholeRuns = (text) => terms.every(([, run]) => !run || text.includes(run));
  for (const matches of [
    (cell) => holds(cell.name, true) && asWholeRuns(cell.name),
    (cell) => holds(cell.name, false),
    (cell) => holds(cell.face, true),
    (cell) => holds(cell.face, false),
    (cell) => holds(cell.evidence(), false),
  ]) {
    const found = cells.filter(matches);
    if (found.length) return new Set(found);
  }
  return new Set();
}
