// Where the reader is. Rows out of sight have only a guessed height, so a place is an element and not a distance.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const topOf = (element) => element.getBoundingClientRect().top;

let latestMove;
/** Scroll, and go on doing so until the rows that come into sight have their true heights. */
function move(scroll) {
  latestMove = scroll;
  (function again(framesLeft, stillFrames) {
    if (latestMove !== scroll) return;
    const before = [scrollX, scrollY];
    scroll();
    const isStill = before[0] === scrollX && before[1] === scrollY;
    if (framesLeft && stillFrames < 2) requestAnimationFrame(() => again(framesLeft - 1, isStill ? stillFrames + 1 : 0));
  })(30, 0);
}

const reveal = (element, block = "nearest") => move(() => element.scrollIntoView({ block, inline: "nearest" }));

function scrollAcrossTo(element) {
  const y = scrollY;
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollTo(scrollX, y);
}

/** Whether a part of it is below the headers, and to the right of the rows' names. */
function isInSight(element) {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  if (bottom <= 0 || top >= innerHeight || left >= innerWidth) return false;
  const { scrollMarginTop, scrollMarginLeft } = getComputedStyle(element);
  return bottom > parseFloat(scrollMarginTop) + 8 && right > parseFloat(scrollMarginLeft) + 8;
}

/** By the `preferred` element if that is in sight, and else by the first that is. */
function placeNow(preferred) {
  const cells = all(".cells tbody").filter(isInSight).flatMap((group) => all("td[id]", group));
  const mark = [preferred, byId("top"), byId("news"), ...cells, byId("gaps"), byId("notes")].find((each) => each && isInSight(each));
  return { id: mark?.id, top: mark && topOf(mark), x: scrollX, y: scrollY };
}

function returnTo({ id, top, x, y }) {
  const mark = id && byId(id);
  move(() => scrollTo(x, mark ? scrollY + topOf(mark) - top : y));
}

/** When a phone is turned, or a window made wider, the same cell stays at the top. */
function keepPlaceOnResize(preferred) {
  let [width, place] = [innerWidth, null];
  addEventListener("scroll", () => innerWidth === width && (place = placeNow(preferred())), { passive: true });
  addEventListener("resize", () => {
    if (innerWidth === width) return;
    width = innerWidth;
    const mark = preferred() ?? byId(place?.id);
    if (mark?.matches("td")) reveal(mark, "start");
    else if (place) returnTo(place);
  });
}
