// Runs before a page's own scripts, and tells whether the page is still at work.
(() => {
  const LONGEST_DELAY = 2500, DEEPEST_TIMER = 3;
  const timers = new Set(), set = window.setTimeout, clear = window.clearTimeout;
  let depth = 0, changes = 0;

  // A timer that timers keep setting is a clock or an animation, and is not waited for.
  window.setTimeout = (work, delay, ...rest) => {
    if (typeof work !== "function") return set(work, delay, ...rest);
    const own = depth + 1;
    const id = set(() => {
      timers.delete(id);
      depth = own;
      try { work(...rest); } finally { depth = 0; }
    }, delay);
    if (own <= DEEPEST_TIMER && !(delay > LONGEST_DELAY)) timers.add(id);
    return id;
  };
  window.clearTimeout = id => { timers.delete(id); clear(id); };

  // What a click would set to work can't be seen in the markup.
  const listened = new WeakSet(), listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === "click" && this instanceof Element) listened.add(this);
    return listen.call(this ?? window, type, ...rest);
  };

  const isLarge = node => node.nodeType === Node.ELEMENT_NODE || node.length > 40;
  new MutationObserver(records => {
    changes += records.some(record => record.type === "attributes" || [...record.addedNodes].some(isLarge));
  }).observe(document, {childList: true, subtree: true, attributeFilter: ["src", "href", "hidden"]});

  Object.defineProperty(window, "serialistActivity", {value: {
    listened,
    pause: milliseconds => new Promise(resolve => set(resolve, milliseconds)),
    read: () => [
      document.readyState === "complete" ? changes : -1,
      timers.size,
      (document.body?.innerText.length ?? 0) + 400 * document.images.length,
    ],
  }});
})();
