
// A review: the open cell is read afresh from the server, and each decision on it is saved at once.

addEventListener("DOMContentLoaded", () => {
  const [panel, foot] = [byId("panel"), byId("foot")];
  const words = foot.dataset;
  const doubts = new Map(all("td[data-query]").map((td) => [td, Number(td.dataset.doubt ?? Infinity)]));
  const decided = []; // for undo, the latest last
  let [shown, isSaving] = [null, false]; // `shown` is the open cell, once the server's word on it is on the screen

  async function ask(td, decision) {
    const request = decision && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(decision) };
    const reply = await fetch(`cells/${td.dataset.query}`, request).catch(() => null);
    if (!reply || reply.status === 403) throw new Error(words.away);
    if (!reply.ok) throw new Error(await reply.text());
    const fresh = await reply.json();
    update(td, fresh);
    return fresh;
  }

  function parsed(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    return template.content.firstElementChild;
  }

  /** In the table, in its hidden evidence, and in every count. */
  function update(td, fresh) {
    const cell = parsed(fresh.cell);
    for (const count of all("[data-counts]")) {
      const change = cell.matches(`.${count.dataset.counts}`) - td.matches(`.${count.dataset.counts}`);
      if (change) count.textContent = count.textContent.replace(/\d[\d,]*/, (n) => (Number(n.replaceAll(",", "")) + change).toLocaleString("en"));
    }
    td.className = [cell.className, ...["open", "faded"].filter((name) => td.classList.contains(name))].join(" ");
    td.dataset.order = cell.dataset.order ?? "";
    td.firstChild.replaceChildren(...cell.firstChild.childNodes);
    report.replaceEntry(td, parsed(fresh.entry));
  }

  function say(saved, failure = "") {
    [byId("saved").textContent, byId("failure").textContent, byId("failure").hidden] = [saved, failure, !failure];
    foot.querySelector("[data-action=undo]").disabled = !decided.length;
  }

  let latest;
  async function load() {
    const td = report.open();
    shown = null;
    const asked = (latest = doubts.has(td) && ask(td).catch((error) => say("", words.not_loaded + error.message)));
    const fresh = await asked;
    if (!fresh || asked !== latest || td !== report.open()) return;
    report.showEntry();
    panel.querySelector("article > :is(h4, ul, details, small, footer)").before(parsed(fresh.review));
    for (const page of all("#review details")) page.addEventListener("toggle", () => scrollToMark(page));
    all("#review details").forEach(scrollToMark);
    shown = { td, seen: fresh.seen };
  }

  function scrollToMark(page) {
    const [box, mark] = [page.querySelector(".stored"), page.querySelector("mark.first")];
    if (mark) box.scrollTop = mark.offsetTop - Math.max(8, (box.clientHeight - mark.offsetHeight) / 4);
  }

  /** The cells that the filter leaves, the most doubtful first, from the one after the open cell. */
  function queue() {
    const [open, kept] = [report.open(), new Set(report.matching())];
    const order = [...doubts.keys()].filter((td) => kept.has(td) || td === open).sort((a, b) => doubts.get(a) - doubts.get(b) || 0);
    const at = order.indexOf(open);
    return at < 0 ? order : [...order.slice(at + 1), ...order.slice(0, at)];
  }
  const go = (td) => td && report.show(td);
  const isOpenQuestion = (td) => !td.matches(".accepted, .corrected");

  /** Nothing moves until the decision is stored, so what was typed is still there if that fails. */
  async function save(td, decision) {
    if (isSaving) return;
    isSaving = true;
    say(words.saving);
    try {
      await ask(td, decision);
    } catch (error) {
      return say("", `${words.not_saved}${error.message} (${entryOf(td).firstChild.textContent})`);
    } finally {
      isSaving = false;
    }
    const isUndo = decision.action === "undo";
    if (!isUndo) decided.push(td);
    else decided.pop();
    say(isUndo ? words.undone : words.saved);
    if (isUndo) go(td);
    else if (td === report.open()) go((decision.action !== "clear" && queue().find(isOpenQuestion)) || td);
  }

  const form = () => panel.querySelector("form");
  const isShown = () => shown && shown.td === report.open();
  function decide(action) {
    if (!isShown()) return;
    const { value, note } = form().elements;
    // An earlier note was about the earlier value.
    const isNoteMeant = action === "correct" || note.value !== note.defaultValue;
    save(shown.td, { action, seen: shown.seen, value: value.value, note: isNoteMeant ? note.value : "" });
  }

  const actions = {
    accept: () => decide("accept"),
    clear: () => decide("clear"),
    undo: () => decided.length && save(decided.at(-1), { action: "undo" }),
    next: () => go(queue()[0]),
    previous: () => go(queue().at(-1)),
    correct() {
      if (!isShown()) return;
      form().hidden = false;
      form().elements.value.focus();
      form().elements.value.select?.();
    },
  };

  addEventListener("click", (event) => {
    actions[event.target.closest("[data-action]")?.dataset.action]?.();
    // A source opens beside the review, which would otherwise forget what can be undone.
    event.target.closest("a[href^=http]")?.setAttribute("target", "_blank");
  });
  panel.addEventListener("submit", (event) => (event.preventDefault(), decide("correct")));
  panel.addEventListener("keydown", (event) => {
    if (!event.target.closest("form") || event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) form().requestSubmit();
    else if (event.key === "Escape") (form().hidden = true), panel.focus(), event.stopPropagation();
    else return;
    event.preventDefault();
  });
  // A key that is held down must not accept one cell after another.
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input, select, textarea")) return;
    const button = all("[data-action]").find((each) => each.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
    if (button) event.preventDefault(), button.click();
  });
  panel.addEventListener("opened", load);

  say("");
  if (report.open()) load();
  else if (!history.state && document.querySelector("td.due")) {
    report.choose({ status: "due" });
    actions.next();
  }
});
