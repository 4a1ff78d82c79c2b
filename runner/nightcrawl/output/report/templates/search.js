"use strict";
// Finds the cells that typed words mean. Nothing here changes the page.

const STROKED = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss" };
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const TERM = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");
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

const isRun = (term) => !LETTER.test(term);
const holds = (text, terms, whole) => terms.every((term) => (isRun(term) ? hasRun(text, term) : hasWord(text, term, whole)));

/** The longest start or end of a run of Chinese that is in the name. */
function sharedPiece(name, run) {
  for (let size = Math.min(run.length, name.length); size > 1; size--) {
    const piece = [run.slice(0, size), run.slice(-size)].find((each) => name.includes(each));
    if (piece) return piece;
  }
  return "";
}

/**
 * The terms that are left when the name's are taken out, or null if they do not mean that name. Later words, such as
 * "Cloud" or 科技, name nobody alone. A Chinese name may start with its town, so any three characters of it will do.
 */
function withoutName(name, terms) {
  const pieces = terms.map((term) => (isRun(term) ? sharedPiece(name, term) : hasWord(name, term, true) ? term : ""));
  const isNamed = pieces.some((piece) => piece && (name.startsWith(piece) || (isRun(piece) && piece.length > 2)));
  return isNamed ? terms.map((term, at) => term.replace(pieces[at], "")).filter(Boolean) : null;
}

/** The cells that the first of these tests finds, or null. */
function firstFound(cells, ...tests) {
  for (const test of tests) {
    const found = cells.filter(test);
    if (found.length) return found;
  }
  return null;
}

function byTopic(cells, terms) {
  const hasSound = (cell) => terms.every((term) => cell.sounds.some((sound) => sound.startsWith(term)));
  const onFace = (whole) => (cell) => holds(cell.face, terms, whole);
  return firstFound(cells, onFace(true), onFace(false), hasSound, (cell) => holds(cell.evidence(), terms, false));
}

/** A name with a topic means that row alone, though other rows' pages may mention both. */
function byNameAndTopic(cells, terms) {
  if (cells.some((cell) => holds(cell.question, terms, true))) return null;
  const rests = [...new Set(cells.map((cell) => cell.name))].map((name) => [name, withoutName(name, terms)]).filter(([, rest]) => rest);
  const least = Math.min(...rests.map(([, rest]) => rest.join("").length));
  const best = new Map(rests.filter(([, rest]) => rest.join("").length === least));
  const own = cells.filter((cell) => best.has(cell.name));
  return own.length ? (byTopic(own, best.get(own[0].name)) ?? own) : null;
}

/**
 * The cells that match, or null when nothing is typed. A name wins over a question or a value, and those over the
 * evidence. A cell has the folded `name`, `question`, `face` and `evidence()`, and the `sounds` of its name.
 */
function search(cells, typed) {
  const terms = fold(typed).match(TERM);
  if (!terms) return null;
  const isName = (cell) => holds(cell.name, terms, true) && terms.every((term) => cell.name.includes(term));
  const byName = firstFound(cells, isName, (cell) => holds(cell.name, terms, false));
  return new Set(byName ?? byNameAndTopic(cells, terms) ?? byTopic(cells, terms));
}

/** How a name may be typed in pinyin: from any of its syllables on, or by their first letters. */
function soundsOf(pinyin) {
  const syllables = pinyin?.split(" ") ?? [];
  return [...syllables.map((_, at) => syllables.slice(at).join("")), syllables.map((each) => each[0]).join("")];
}
