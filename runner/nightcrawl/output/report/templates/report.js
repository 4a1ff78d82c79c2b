// The filter, the sorting, the panel of evidence and the keys. Without this script all is read from top to bottom.
// What the reader sees is kept in the history's entry, since a file on disk is loaded anew after Back.

document.documentElement.classList.add("js");
history.scrollRestoration = "manual";

addEventListener("DOMContentLoaded", () => {
  const byId = (id) => document.getElementById(id);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const controls = Object.fromEntries(["text", "row", "status", "sort"].map((id) => [id, byId(id)]));
  const [panel, tables, groups] = [byId("panel"), all(".cells"), all(".cells tbody")];
  const folds = all("#news details, #about details");
  const entryOf = (td) => byId(`q${td.id.slice(1)}`);
  // Changing only what differs spares the browser restyling thousands of rows at each key.
  const show = (element, isShown) => element.hidden === isShown && (element.hidden = !isShown);

  const names = new Map([...controls.row.options].map((option) => [option.value, fold(option.text)]));
  const rows = tables.flatMap((table) => {
    const headings = [...table.tHead.rows[0].cells].map((th) => fold(th.textContent));
    return all("tbody tr", table).map((tr) => {
      const [name, heading] = [names.get(tr.dataset.row) ?? "", fold(tr.cells[0].textContent)];
      const cells = [...tr.cells].flatMap((td, at) => {
        if (!td.id) return [];
        let evidence;
        const face = `${heading} ${table.parentNode.id === "sheet" ? headings[at] : ""} ${fold(td.textContent)}`;
        td.firstChild.tabIndex = -1;
        return { td, name, face, evidence: () => (evidence ??= `${face} ${fold(textOf(entryOf(td)))}`) };
      });
      return { tr, cells, table };
    });
  });
  const cells = rows.flatMap((row) => row.cells);
  let matching = cells;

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
      const kept = cells.filter((cell) => isChosen && (found?.has(cell) ?? true) && (!status || cell.td.classList.contains(status)));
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
    const { compare } = new Intl.Collator(document.documentElement.lang, { numeric: true });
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
    const top = byId("tables").getBoundingClientRect().top;
    if (top < 0) scrollBy(0, top);
    rememberSoon();
  }
  const clear = (values) => choose({ text: "", row: "", status: "", ...values });

  for (const control of Object.values(controls)) control.addEventListener("input", () => choose({}));
  byId("clear").addEventListener("click", () => (clear(), controls.text.focus()));
  for (const th of tables[0]?.tHead.rows[0].cells ?? []) {
    const [button, place] = [document.createElement("button"), th.cellIndex + 1];
    button.append(...th.childNodes);
    th.append(button);
    button.addEventListener("click", () => choose({ sort: { [place]: -place, [-place]: "" }[sortedBy] ?? place }));
  }

  // The panel

  let open = null;
  function showPanel() {
    const td = /^#q\d+$/.test(location.hash) ? byId(`c${location.hash.slice(2)}`) : null;
    if (td === open) return;
    open?.classList.remove("open");
    td?.classList.add("open");
    // The table may make room for the panel, and the cell must stay where it is.
    const [closed, kept] = [open, td ?? open];
    const top = kept.getBoundingClientRect().top;
    show(panel, td !== null);
    document.body.classList.toggle("has-panel", td !== null);
    if (top > 0 && top < innerHeight) scrollBy(0, kept.getBoundingClientRect().top - top);
    open = td;
    if (!td) return closed.parentNode.hidden || focusCell(closed, { preventScroll: true });
    const entry = entryOf(td).cloneNode(true);
    entry.removeAttribute("id");
    entry.hidden = false;
    entry.prepend(entry.lastChild.firstChild);
    panel.replaceChildren(entry);
    panel.scrollTop = 0;
    panel.focus({ preventScroll: true });
  }

  function go(hash) {
    remember();
    history.pushState(null, "", hash);
    showPanel();
    remember();
  }

  function backToCell() {
    const td = open;
    if (td.parentNode.hidden) clear();
    go("#");
    focusCell(td);
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const target = link.getAttribute("href");
    if (link.dataset.status) clear({ status: link.dataset.status });
    if (/^#q\d/.test(target)) go(target);
    else if (/^#c\d/.test(target)) backToCell();
    else if (!link.closest("#figures li")) return remember();
    event.preventDefault();
  });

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

  function focusCell(td, options) {
    setTabStop(td);
    td.firstChild.focus({ preventScroll: true });
    if (!options?.preventScroll) td.scrollIntoView({ block: "nearest", inline: "nearest" });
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
    else if (event.key === "Escape" && open) backToCell();
    else if (event.key === "/" && !event.target.matches("input, select")) controls.text.focus();
    else return;
    event.preventDefault();
  });

  // Where the reader is. Rows out of sight have only a guessed height, so the place is kept by a row in sight.

  function remember() {
    const isInSight = (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    };
    const inSight = groups.filter(isInSight).flatMap((group) => all("td[id]:first-of-type", group));
    const mark = [open, ...inSight, byId("gaps"), byId("notes")].find((element) => element && isInSight(element));
    const values = Object.fromEntries(Object.entries(controls).map(([id, control]) => [id, control.value]));
    const place = { id: mark?.id, top: mark?.getBoundingClientRect().top, x: scrollX, y: scrollY, panel: panel.scrollTop };
    history.replaceState({ values, place, folds: [...folds, ...all("details", panel)].map((each) => each.open) }, "");
  }

  let timer;
  function rememberSoon() {
    clearTimeout(timer);
    timer = setTimeout(remember, 300);
  }

  function restore() {
    const { values = {}, place, folds: wereOpen } = history.state ?? {};
    for (const [id, value] of Object.entries(values)) controls[id].value = value;
    sort();
    filter();
    showPanel();
    if (!place) return open?.scrollIntoView({ block: "center" });
    [...folds, ...all("details", panel)].forEach((each, at) => (each.open = wereOpen[at] ?? each.open));
    panel.scrollTop = place.panel;
    const settle = (frames) => {
      const mark = place.id && byId(place.id);
      scrollTo(place.x, mark ? scrollY + mark.getBoundingClientRect().top - place.top : place.y);
      if (frames) requestAnimationFrame(() => settle(frames - 1));
    };
    settle(3);
  }

  addEventListener("scroll", rememberSoon, { capture: true, passive: true });
  addEventListener("popstate", restore);

  // Printing

  let unfolded = [];
  addEventListener("beforeprint", () => {
    const isTooMany = matching.length > Number(document.body.dataset.mostPrinted);
    document.body.classList.toggle("too-many", isTooMany);
    const printed = new Set(matching);
    if (!isTooMany) for (const cell of cells) show(entryOf(cell.td), printed.has(cell));
    unfolded = all("main details:not([open])");
    for (const each of unfolded) each.open = true;
  });
  addEventListener("afterprint", () => {
    for (const each of unfolded) each.open = false;
    document.body.classList.remove("table-only");
  });
  byId("print-all").addEventListener("click", () => print());
  byId("print-table").addEventListener("click", () => (document.body.classList.add("table-only"), print()));

  restore();
  // The evidence is made ready for searching a little at a time, so that no key has to wait for it.
  (function prepare(from) {
    for (const cell of cells.slice(from, from + 200)) cell.evidence();
    if (from < cells.length) setTimeout(prepare, 0, from + 200);
  })(-200);
});
