// The filter, the sorting, the panel of evidence and the keys. Without this script all is read from top to bottom.
// What the reader sees is kept in the history's entry, since a file on disk is loaded anew after Back.

document.documentElement.classList.add("js");
history.scrollRestoration = "manual";
const entryOf = (td) => byId(`q${td.id.slice(1)}`);
const report = {}; // what a review may use of it

addEventListener("DOMContentLoaded", () => {
  const controls = Object.fromEntries(["text", "row", "status", "sort"].map((id) => [id, byId(id)]));
  const [panel, tables, groups] = [byId("panel"), all(".cells"), all(".cells tbody")];
  const folds = all("#news details, #about details");
  // Changing only what differs spares the browser restyling thousands of rows at each key.
  const show = (element, isShown) => element.hidden === isShown && (element.hidden = !isShown);

  // This order has Chinese by pinyin, in an English report too.
  const { compare } = new Intl.Collator("zh", { numeric: true });
  const options = [...controls.row.options].slice(1).sort((a, b) => compare(a.text, b.text));
  controls.row.append(...options);
  const names = new Map(options.map((option) => [option.value, { name: fold(option.text), sounds: soundsOf(option.dataset.pinyin) }]));
  const rows = tables.flatMap((table) => {
    const headings = [...table.tHead.rows[0].cells].map((th) => fold(th.textContent));
    return all("tbody tr", table).map((tr) => {
      const [{ name, sounds }, heading] = [names.get(tr.dataset.row) ?? { name: "", sounds: [] }, fold(tr.cells[0].textContent)];
      const cells = [...tr.cells].flatMap((td, at) => {
        if (!td.id) return [];
        td.firstChild.tabIndex = -1;
        return withText({ td, name, sounds, heading, question: table.parentNode.id === "sheet" ? headings[at] : "" });
      });
      return { tr, cells, table };
    });
  });
  const cells = rows.flatMap((row) => row.cells);
  let matching = cells;

  function withText(cell) {
    let evidence;
    const face = `${cell.heading} ${cell.question} ${fold(cell.td.textContent)}`;
    return Object.assign(cell, { face, evidence: () => (evidence ??= `${face} ${fold(textOf(entryOf(cell.td)))}`) });
  }

  function textOf(entry) {
    const walker = document.createTreeWalker(entry, NodeFilter.SHOW_TEXT);
    const parts = [];
    while (walker.nextNode() && !entry.lastChild.contains(walker.currentNode)) parts.push(walker.currentNode.data);
    return parts.join(" ");
  }

  // Filtering and sorting

  function filter() {
    const [row, status] = [controls.row.value, controls.status.value];
    const found = search(row ? cells.filter(({ td }) => td.parentNode.dataset.row === row) : cells, controls.text.value);
    let count = 0;
    matching = [];
    for (const { tr, cells } of rows) {
      const isChosen = !row || tr.dataset.row === row;
      const kept = cells.filter((cell) => isChosen && (found?.has(cell) ?? true) && (!status || cell.td.matches(`.${status}`)));
      show(tr, kept.length > 0);
      if (!kept.length) continue;
      count++;
      matching.push(...kept);
      for (const cell of cells) cell.td.classList.toggle("faded", !kept.includes(cell));
    }
    for (const group of groups) {
      const size = [...group.rows].filter((tr) => !tr.hidden).length;
      show(group, size > 0);
      group.style.setProperty("--rows", size);
    }
    for (const table of tables) show(table.parentNode, [...table.tBodies].some((group) => !group.hidden));
    const chosen = [controls.row, controls.status].filter((select) => select.value).map((select) => select.selectedOptions[0].text);
    if (found) chosen.unshift(`“${controls.text.value.trim()}”`);
    const shown = byId("shown").dataset.form.replace("{shown}", count.toLocaleString("en")).replace("{total}", rows.length.toLocaleString("en"));
    byId("shown").value = chosen.length ? shown : "";
    byId("stated").lastChild.textContent = [...chosen, shown].join(" · ");
    for (const id of ["stated", "clear"]) show(byId(id), chosen.length > 0);
    show(byId("nothing"), count === 0 && chosen.length > 0);
    setTabStop();
  }

  let sortedBy = "";
  function sort() {
    if (sortedBy === controls.sort.value) return;
    sortedBy = controls.sort.value;
    const [column, direction] = [Math.abs(sortedBy) - 1, Math.sign(sortedBy)];
    const keyOf = (cell) => (cell.dataset.order ? Number(cell.dataset.order) : cell.querySelector("b, span")?.textContent);
    const keyed = rows.filter((row) => row.table === tables[0]).map(({ tr }) => [sortedBy ? keyOf(tr.cells[column]) : 0, tr]);
    // A cell with no value comes last in both directions.
    keyed.sort(([a], [b]) => (a === undefined) - (b === undefined) || direction * (typeof a === "number" ? a - b : compare(a, b)));
    const sizes = [...tables[0].tBodies].map((group) => [group, group.rows.length]);
    for (const [group] of sizes) group.replaceChildren();
    for (const [group, size] of sizes) group.append(...keyed.splice(0, size).map(([, tr]) => tr));
    for (const th of tables[0].tHead.rows[0].cells) {
      th.setAttribute("aria-sort", th.cellIndex !== column ? "none" : direction > 0 ? "ascending" : "descending");
    }
  }

  function choose(values) {
    for (const [id, value] of Object.entries(values)) controls[id].value = value;
    sort();
    filter();
    move(() => {
      if (topOf(byId("tables")) < 0) scrollBy(0, topOf(byId("tables")));
      if (matching.length && matching.length < cells.length && !("sort" in values)) scrollAcrossTo(matching[0].td);
    });
    rememberSoon();
  }

  // While an input method is at work, the box holds the letters of pinyin and not yet the word.
  for (const control of Object.values(controls)) control.addEventListener("input", (event) => event.isComposing || choose({}));
  controls.text.addEventListener("compositionend", () => choose({}));
  byId("clear").addEventListener("click", () => (choose({ text: "", row: "", status: "" }), controls.text.focus()));
  for (const th of tables[0]?.tHead.rows[0].cells ?? []) {
    const [button, place] = [document.createElement("button"), th.cellIndex + 1];
    button.append(...th.childNodes);
    th.append(button);
    button.addEventListener("click", () => choose({ sort: { [place]: -place, [-place]: "" }[sortedBy] ?? place }));
  }

  // The panel

  let [open, opener] = [null, null];
  /** The `link` that opens it stays where it is while the page makes room, and gets the focus back. */
  function showPanel(td, link = td?.firstChild ?? opener) {
    const top = topOf(link);
    open?.classList.remove("open");
    td?.classList.add("open");
    [open, opener] = [td, link];
    show(panel, td !== null);
    document.body.classList.toggle("has-panel", td !== null);
    const cell = link.closest("td");
    if (link.offsetParent) {
      if (scrollY) scrollBy(0, topOf(link) - top);
      if (cell) focusCell(cell);
      else link.focus({ preventScroll: true });
    }
    if (!td) return;
    showEntry();
    panel.focus({ preventScroll: true });
    panel.dispatchEvent(new Event("opened"));
  }

  function showEntry() {
    const entry = entryOf(open).cloneNode(true);
    entry.removeAttribute("id");
    entry.hidden = false;
    entry.lastChild.firstChild.remove();
    panel.lastChild.replaceWith(entry);
    panel.scrollTop = 0;
  }

  const closePanel = () => (showPanel(null), remember());
  byId("close").addEventListener("click", closePanel);

  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const target = link.getAttribute("href");
    if (!open) remember();
    if (!target.startsWith("#")) return remember();
    event.preventDefault();
    if (link.dataset.status) choose({ status: link.dataset.status });
    if (cellAt(target)) showPanel(cellAt(target), link);
    else if (!link.closest("#figures li")) goTo(byId(target.slice(1)));
    remember();
  });

  const cellAt = (hash) => (/^#q\d+$/.test(hash) ? byId(`c${hash.slice(2)}`) : null);

  function goTo(section) {
    if (open) showPanel(null);
    else history.pushState(null, "");
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    reveal(section, "start");
  }

  // The keys. A table is one stop for Tab, and the arrows move within it.

  const tabStops = new Map();
  function setTabStop(td) {
    for (const table of tables) {
      const old = tabStops.get(table);
      const next = table.contains(td ?? null) ? td : old && !old.parentNode.hidden ? old : table.querySelector("tr:not([hidden]) td[id]");
      if (old) old.firstChild.tabIndex = -1;
      if (next) next.firstChild.tabIndex = 0;
      tabStops.set(table, next);
    }
  }

  function focusCell(td) {
    setTabStop(td);
    td.firstChild.focus({ preventScroll: true });
    reveal(td);
  }

  function neighbour(td, key) {
    const shown = all("tbody tr:not([hidden])", td.closest("table"));
    const [at, row] = [shown.indexOf(td.parentNode), td.parentNode.cells];
    const down = { ArrowUp: -1, ArrowDown: 1 }[key];
    const across = { ArrowLeft: td.cellIndex - 1, ArrowRight: td.cellIndex + 1, Home: 1, End: row.length - 1 }[key];
    const next = down ? shown[at + down]?.cells[td.cellIndex] : row[across];
    return next?.id ? next : null;
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const td = event.target.closest("td[id]");
    const next = td && neighbour(td, event.key);
    if (next) focusCell(next);
    else if (event.key === "Escape" && open) closePanel();
    else if (event.key === "/" && !event.target.matches("input, select")) controls.text.focus();
    else return;
    event.preventDefault();
  });

  // The history. An open panel is one entry of it, whatever cells it shows, and closing it takes that entry back.

  let isGoingBack = false;
  function remember() {
    if (isGoingBack) return;
    const hadPanel = history.state?.hasPanel;
    if (hadPanel && !open) return (isGoingBack = true), history.back();
    const values = Object.fromEntries(Object.entries(controls).map(([id, control]) => [id, control.value]));
    const wereOpen = [...folds, ...all("details", panel)].map((each) => each.open);
    const state = { values, place: placeNow(open), wereOpen, hasPanel: open !== null, inPanel: panel.scrollTop };
    history[open && !hadPanel ? "pushState" : "replaceState"](state, "", open ? `#q${open.id.slice(1)}` : "#");
  }

  let timer;
  function rememberSoon() {
    clearTimeout(timer);
    timer = setTimeout(remember, 300);
  }

  function restore() {
    const { values = {}, place, wereOpen, inPanel } = history.state ?? {};
    for (const [id, value] of Object.entries(values)) controls[id].value = value;
    sort();
    filter();
    if (cellAt(location.hash) !== open) showPanel(cellAt(location.hash));
    if (!place) return;
    [...folds, ...all("details", panel)].forEach((each, at) => (each.open = wereOpen[at] ?? each.open));
    panel.scrollTop = inPanel;
    returnTo(place);
  }

  addEventListener("scroll", rememberSoon, { capture: true, passive: true });
  addEventListener("popstate", () => {
    if (isGoingBack) return (isGoingBack = false), remember();
    if (open && !cellAt(location.hash)) closePanel();
    else restore();
  });
  keepPlaceOnResize(() => open && opener.closest("td"));
  const heights = new ResizeObserver((heads) => {
    for (const { target } of heads) target.parentNode.style.setProperty("--head-height", `${target.offsetHeight}px`);
  });
  for (const table of tables) heights.observe(table.tHead);

  // Printing

  const MOST_UNASKED = 200; // cells whose evidence the browser's own command prints
  let [asked, unfolded] = [null, []];
  addEventListener("beforeprint", () => {
    const isTooMany = matching.length > (asked === "all" ? Number(document.body.dataset.mostPrinted) : MOST_UNASKED);
    const isFiltered = matching.length < cells.length;
    for (const [name, holds] of Object.entries({ "too-many": isTooMany, filtered: isFiltered, "table-only": asked === "table" })) {
      document.body.classList.toggle(name, holds);
    }
    const printed = new Set(matching.flatMap(({ td }) => [td, td.parentNode.dataset.row]));
    if (!isTooMany) for (const { td } of cells) show(entryOf(td), printed.has(td));
    const isAboutThem = (each) =>
      [each, ...all("p", each)].some((part) => part.dataset.rows?.split(" ").some((row) => printed.has(row))) ||
      all("a", each).some((link) => printed.has(cellAt(link.getAttribute("href"))));
    for (const each of all("#news :is(li, p[data-rows])")) each.classList.toggle("whole-run", !isAboutThem(each));
    unfolded.push(...all("main details:not([open])"));
    for (const each of unfolded) each.open = true;
  });
  addEventListener("afterprint", () => {
    for (const each of unfolded.splice(0)) each.open = false;
  });
  // A phone lays the print out again after "afterprint", so the choice holds until the reader next touches the page.
  for (const what of ["table", "all"]) byId(`print-${what}`).addEventListener("click", () => ((asked = what), print()));
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (asked = null), { capture: true });

  Object.assign(report, {
    choose,
    showEntry,
    open: () => open,
    matching: () => matching.map(({ td }) => td),
    show: (td) => (showPanel(td), remember()),
    replaceEntry: (td, entry) => (entryOf(td).replaceWith(entry), withText(cells.find((cell) => cell.td === td))),
  });
  restore();
  // The evidence is made ready for searching a little at a time, so that no key has to wait for it.
  (function prepare(from) {
    for (const cell of cells.slice(from, from + 200)) cell.evidence();
    if (from < cells.length) setTimeout(prepare, 0, from + 200);
  })(-200);
});
