// Runs before a page's own scripts. It lets visit.py see when the page is at rest, and take all that it shows.
(() => {
  // The tab keeps these two from its last page.
  if (window === top && location.protocol !== "about:") {
    sessionStorage.clear();
    window.name = "";
  }

  const roots = new WeakMap();
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attach.call(this, options);
    roots.set(this, root); // a closed one cannot be found later
    return root;
  };

  const timers = new Map();
  for (const kind of ["Timeout", "Interval"]) {
    const set = window[`set${kind}`], clear = window[`clear${kind}`];
    window[`set${kind}`] = (handler, delay, ...rest) => {
      const id = set((...given) => {
        if (kind === "Timeout") timers.delete(id);
        typeof handler === "function" ? handler.apply(window, given) : (0, eval)(String(handler));
      }, delay, ...rest);
      timers.set(id, Number(delay) / 1000 || 0);
      return id;
    };
    window[`clear${kind}`] = id => (timers.delete(id), clear(id));
  }

  // What loads when it is scrolled into view loads at once, for some thirty screens.
  window.IntersectionObserver = class extends IntersectionObserver {
    constructor(callback, options) {
      super(callback, { ...options, rootMargin: "20000px", scrollMargin: "20000px" });
    }
  };
  // Older sites set this first, and in a confined page that would throw.
  Object.defineProperty(Document.prototype, "domain", { set() {} });

  // Chromium would start the machine's mail program for mailto:, without asking.
  navigation.addEventListener("navigate", event => {
    if (!/^(?:https?|about|blob):/.test(event.destination.url)) event.preventDefault();
  });

  const NO_TEXT = new Set(["script", "style", "noscript"]);

  function* nodesIn(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode, shadow = roots.get(node) || node.shadowRoot;
      yield node;
      if (shadow) {
        yield shadow;
        yield* nodesIn(shadow);
      }
    }
  }

  // The text's size and hash, the longest timer of at most `seconds`, and whether the document is still loading.
  function look(seconds) {
    let size = 0, hash = 0, timer = 0;
    for (const node of nodesIn(document)) {
      if (node.nodeType !== Node.TEXT_NODE || NO_TEXT.has(node.parentNode.localName)) continue;
      const text = node.data.trim();
      size += text.length;
      for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
    }
    for (const delay of timers.values()) if (delay <= seconds) timer = Math.max(timer, delay);
    return [size, hash, timer, document.readyState !== "complete"];
  }

  // The address, and the HTML if it has at most `most` characters. What only the browser knows becomes markup.
  function take(most) {
    const nodes = [...nodesIn(document)], elements = nodes.filter(node => node.nodeType === Node.ELEMENT_NODE);
    const struck = elements.filter(
      node => node.firstChild && getComputedStyle(node).textDecorationLine.includes("line-through"),
    );
    for (const node of struck) node.setAttribute("style", "text-decoration: line-through");
    for (const node of elements) {
      // In docsify, #/terms?id=fees is a heading of #/terms and no other page.
      if (window.$docsify && node.localName === "a" && node.hash) node.hash = node.hash.split("?id=")[0];
      if (node.localName === "noscript") node.remove();
      if (node.localName === "input" && node.type === "checkbox") node.toggleAttribute("checked", node.checked);
    }
    const shadowRoots = nodes.filter(node => node instanceof ShadowRoot);
    const html = `<!doctype html>${document.documentElement.getHTML({ shadowRoots })}`;
    return [location.href, html.length > most ? null : html];
  }

  Object.defineProperty(window, "__nightcrawl", { value: Object.freeze({ look, take }) });
})();
