// Acts in a page for hands.py. It reports what is there and does as it is told; Python decides what is pressed.
() => {
  if (window.serialistHands) return;
  const {listened, pause} = window.serialistActivity;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const tidy = text => (text ?? "").replace(/\s+/g, " ").trim();
  const namesOf = element => `${element.getAttribute("class") ?? ""} ${element.id}`;
  const isShown = element => element.checkVisibility({visibilityProperty: true});
  const REMARKS = "[class*=comment i]:not(body,main,article),[id*=comment i],[class*=reviews i],[id*=reviews i]";
  const isAmongRemarks = element => {
    const zone = element.closest(REMARKS);
    return zone !== null && zone.querySelector("h1") === null;
  };
  const frame = () => Promise.race([new Promise(requestAnimationFrame).then(() => pause(0)), pause(50)]);

  // Where a press would lead. The page is kept from going there.
  let destination = null, isProbing = false, isGuarding = false;
  const pageOf = url => url.replace(/#(?!!?\/[^/?#]).*/, "");
  navigation.addEventListener("navigate", event => {
    const leaves = !event.destination.sameDocument, url = event.destination.url;
    if (!isGuarding || !(leaves || (isProbing && pageOf(url) !== pageOf(location.href)))) return;
    if (!event.formData && pageOf(url) !== pageOf(location.href)) destination ??= url;
    event.preventDefault();
  });
  window.open = url => { destination ??= new URL(url, location.href).href; return null; };
  addEventListener("submit", event => isGuarding && event.preventDefault(), true);
  // An app that believes that it has moved on would fetch the next chapter now.
  const isStopped = () => isProbing && destination !== null, fetch = window.fetch, send = XMLHttpRequest.prototype.send;
  window.fetch = (...rest) => isStopped() ? new Promise(() => {}) : fetch(...rest);
  XMLHttpRequest.prototype.send = function (...rest) { if (!isStopped()) send.apply(this, rest); };

  // Controls are elements that a script works. A link to another page is none.
  const known = [], numbers = new Map();
  const numberOf = element => numbers.get(element) ?? (numbers.set(element, known.length), known.push(element) - 1);
  const leadsAway = link => /^https?:/.test(link.href) && pageOf(link.href) !== pageOf(location.href);
  const PLAIN = "a,button,summary,option,input[type=button],input[type=submit],[role=button],[role=tab],[role=link]";
  const hasPointer = element => element !== null && getComputedStyle(element).cursor === "pointer";
  function isControl(element) {
    if (element.closest("a[href]") && leadsAway(element.closest("a[href]"))) return false;
    if (element.matches(PLAIN)) return true;
    if (element.textContent.length > 300 || element.closest(PLAIN) || element.querySelector("a[href],select")) return false;
    const isWorked = each => each !== null && (listened.has(each) || Boolean(each.onclick));
    if (isWorked(element)) return true;
    if (isWorked(element.parentElement) && element.parentElement.children.length < 3) return false;
    if (element.matches("li")) return element.querySelector(`li,${PLAIN}`) === null;
    return hasPointer(element) && !hasPointer(element.parentElement);
  }
  const STATE = /active|current|selected|read(?!er|ing)|new|odd|even|open|(?<!b)lock|free|disabled|visited|\d/i;
  const kindOf = element => `${element.tagName}.${[...element.classList].find(name => !STATE.test(name)) ?? ""}`;
  const pathOf = element => [element, element.parentElement, element.parentElement?.parentElement]
    .map(each => each ? kindOf(each) : "").join("<");
  function labelOf(element) {
    const pieces = [], walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) pieces.push(walker.currentNode.data);
    const own = element.children.length > 1 ? pieces.join(" ") : element.textContent;
    return tidy(own) || tidy(element.value || element.ariaLabel || element.title);
  }
  // A button on a card may say only "Read". The card's opening lines, up to its heading, say what.
  function cardOf(element) {
    let card = element.parentElement, heading = null;
    for (let steps = 0; card && steps < 3 && card.textContent.length < 1500; steps++, card = card.parentElement) {
      if (heading = card.querySelector("h2,h3,h4,h5,[class*=title i]")) break;
    }
    if (!heading || heading.contains(element)) return "";
    const lines = [], walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !heading.contains(walker.currentNode)) lines.push(walker.currentNode.data);
    return tidy(`${tidy(lines.join(" ")).length < 30 ? lines.join(" ") : ""} ${heading.textContent}`);
  }
  function describe(element) {
    const around = [];
    for (let outer = element.parentElement; outer && around.length < 3; outer = outer.parentElement) around.push(namesOf(outer));
    const isOff = each => each?.matches(":disabled,[aria-disabled=true],.disabled") ?? false;
    return {
      number: numberOf(element),
      tag: element.localName,
      label: labelOf(element).slice(0, 300),
      names: [element, ...all("i,svg,span,img", element).slice(0, 5)].map(namesOf).join(" "),
      card: element.textContent.trim().length < 25 ? cardOf(element).slice(0, 300) : "",
      around: around.join(" "),
      kind: pathOf(element),
      markup: element.outerHTML.slice(0, 1200),
      is_shown: isShown(element.closest("select") ?? element),
      is_off: isOff(element) || isOff(element.parentElement),
      submits: Boolean(element.form) && element.type === "submit",
    };
  }
  function press(element) {
    const list = element.closest("select");
    if (list === null) return element.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, view: window}));
    element.selected = true;
    for (const type of ["input", "change"]) list.dispatchEvent(new Event(type, {bubbles: true}));
  }

  // The story is in the element whose own lines and pictures weigh most.
  const BLOCKS = "p,div,section,article,ul,ol,table,figure,h1,h2,h3";
  const isPicture = image => image.getBoundingClientRect().width >= 250 && image.closest("header,footer,aside") === null;
  function storyElement() {
    const weights = new Map(), add = (holder, weight) => weights.set(holder, (weights.get(holder) ?? 0) + weight);
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = walker.currentNode, size = text.data.trim().length, parent = text.parentElement;
      if (!size || parent.closest("a,button,select,script,style,noscript,nav,aside,footer,li") || !isShown(parent)) continue;
      const line = parent.closest(`${BLOCKS},pre,td,body`);
      if (!isAmongRemarks(line)) add(line.querySelector(`${BLOCKS},br`) && !line.matches("p") ? line : line.parentElement, size);
    }
    for (const image of all("img,canvas").filter(isPicture)) {
      let frame = image;
      while (frame.parentElement.children.length === 1 && frame.parentElement !== document.body) frame = frame.parentElement;
      if (!isAmongRemarks(image)) add(frame === image || frame.parentElement.querySelectorAll("img,canvas").length > 1 ? frame.parentElement : frame, 600);
    }
    const best = [...weights].reduce((one, other) => other[1] > one[1] ? other : one, [document.body, 0])[0];
    return document.body.contains(best) ? best : document.body;
  }
  const sourcesIn = element => all("img", element).filter(isShown).map(image => image.src).join(" ");
  function hash(text) {
    let value = 0;
    for (let at = 0; at < text.length; at++) value = (value * 31 + text.charCodeAt(at)) % 9007199254740;
    return value;
  }

  // A list may drop its earlier rows as it shows later ones, so each row is kept when it is first seen.
  const rows = new Map();
  function rowOf(link) {
    const own = link.closest("li,tr");
    if (own && own.textContent.length < 400 && !own.querySelector("li")) return own;
    let row = link;
    for (let outer = row.parentElement; outer.children.length < 6 && outer !== document.body; outer = outer.parentElement) {
      if (outer.querySelectorAll("a[href]").length > 1 || outer.textContent.length > 400) break;
      row = outer;
    }
    return row;
  }
  function noteRows() {
    for (const link of all("a[href]")) {
      if (rows.has(link.href) || !leadsAway(link) || isAmongRemarks(link)) continue;
      rows.set(link.href, {kind: pathOf(link), copy: copyOf(rowOf(link))});
    }
  }
  function withDroppedRows() {
    const links = all("a[href]"), present = new Set(links.map(link => link.href));
    for (const kind of new Set([...rows.values()].map(row => row.kind))) {
      const group = [...rows].filter(([, row]) => row.kind === kind);
      if (group.every(([url]) => present.has(url))) continue;
      const shown = links.filter(link => rows.has(link.href) && pathOf(link) === kind).map(link => copies.get(rowOf(link)));
      const whole = group.map(([, row]) => row.copy.cloneNode(true));
      if (shown[0]) shown[0].before(...whole);
      else if (whole.length > 1) copies.get(document.body).appendChild(inert.createElement("ul")).append(...whole);
      for (const row of shown) row?.remove();
    }
  }

  // The copy is what a reader has before them: with the insides of frames and components, and with whole addresses.
  const inert = document.implementation.createHTMLDocument();
  let copies = new WeakMap(), kept = null, story = null, keptStory = null;
  function copyOf(node, dropsHidden = false, found = new WeakMap()) {
    if (node.nodeType !== Node.ELEMENT_NODE) return inert.importNode(node);
    const isHidden = () => node.textContent.length > (story?.contains(node) ? 200 : 0) && document.body.contains(node)
      && !node.matches("script,style,select *") && getComputedStyle(node).display === "none"
      && !/spoiler|note|tooltip|collaps/i.test(namesOf(node) + namesOf(node.parentElement));
    if (node.matches("noscript") || (dropsHidden && isHidden())) return inert.createTextNode("");
    const inner = node.localName === "iframe" && node.contentDocument?.body?.innerText.length > 200 && node.contentDocument.body;
    const copy = inner ? inert.createElement("div") : inert.importNode(node);
    const slotted = node.localName === "slot" ? node.assignedNodes() : [];
    for (const child of slotted.length ? slotted : (inner || node.shadowRoot || node).childNodes) copy.append(copyOf(child, dropsHidden, found));
    if (node.localName === "a" && typeof node.href === "string" && /^https?:/.test(node.href) && !/^#(?!!?\/)/.test(node.getAttribute("href"))) {
      copy.setAttribute("href", withoutAnchor(node.href));
    }
    if (node.localName === "img" && node.ownerDocument !== document) copy.setAttribute("src", node.src);
    if (node.localName === "option") copy.toggleAttribute("selected", node.selected);
    found.set(node, copy);
    return copy;
  }
  // A route may name a place in its page by a parameter, since it has used up the fragment.
  let routes = new Set();
  function withoutAnchor(url) {
    const [, page, anchor] = url.match(/^(.*#!?\/[^?]*)\?id=([^&]+)$/) ?? [];
    if (anchor === undefined || /^\d+$/.test(anchor)) return url;
    const isHere = location.href.startsWith(page) && document.getElementById(decodeURIComponent(anchor)) !== null;
    return isHere ? `#${anchor}` : routes.has(page) ? page : url;
  }

  const scrollers = () => [document.scrollingElement, ...all("body,body *").filter(each =>
    each.scrollHeight > each.clientHeight + 40 && each.clientHeight > 80 && /auto|scroll/.test(getComputedStyle(each).overflowY),
  ).slice(0, 6)];

  window.serialistHands = {
    guard(on) { isGuarding = on; },
    controls: () => all("body *").slice(0, 60000).filter(each => isControl(each) && !isAmongRemarks(each)).map(describe),
    press([number, probes]) {
      [destination, isProbing] = [null, probes];
      press(known[number]);
    },
    tick(number) {
      for (const box of all("input[type=checkbox]", known[number].form ?? known[number].parentElement.parentElement)) {
        if (!box.checked && /\b(18|21|age|adult|mature)/i.test(`${box.labels[0]?.textContent} ${box.name} ${box.id}`.replaceAll("_", " "))) box.click();
      }
    },
    // All are pressed in one go, since the first press may take the others off the page.
    async destinations(wanted) {
      const found = [];
      isProbing = true;
      for (const number of wanted) {
        destination = null;
        press(known[number]);
        for (let waits = 0; destination === null && waits < 10; waits++) await pause(waits ? 20 : 0);
        found.push(destination);
        if (found.length === 2 && !found.some(Boolean)) break;
      }
      return found;
    },
    async scroll(mostSteps) {
      for (const scroller of scrollers()) {
        const end = scroller.scrollHeight, step = Math.max(0.9 * scroller.clientHeight, end / mostSteps);
        for (let top = Math.min(scroller.scrollTop, end - scroller.clientHeight - 1); ; top += step) {
          scroller.scrollTo({top, behavior: "instant"});
          await frame();
          noteRows();
          if (top + scroller.clientHeight >= end) break;
        }
      }
      document.dispatchEvent(new Event("scroll", {bubbles: true}));
      await frame();
    },
    state() {
      const holder = storyElement(), text = holder.innerText;
      const titles = all("h1,h2,h3,[class*=title i],[id*=title i]")
        .filter(each => isShown(each) && !each.closest("a,li,nav,aside,button") && !isAmongRemarks(each));
      noteRows();
      return {
        url: withoutAnchor(location.href).startsWith("#") ? location.href.replace(/\?id=[^?]*$/, "") : location.href,
        destination,
        size: text.length + 600 * all("img[src]:not([src^='data:'])", holder).length,
        digest: hash(text + sourcesIn(holder)),
        paragraphs: all("p", holder).map(each => each.textContent).filter(each => each.length > 100).slice(0, 40).map(hash),
        links: rows.size,
        headings: titles.map(each => tidy(each.innerText)).filter(title => title && title.length < 150),
        pictures: all("img", holder).filter(isPicture).map(numberOf),
      };
    },
    forgetRows() { rows.clear(); noteRows(); },
    keep([dropsHidden, isList]) {
      routes = new Set(all("a[href]").map(link => link.href));
      story = storyElement();
      kept = copyOf(document.documentElement, dropsHidden, copies = new WeakMap());
      keptStory = copies.get(story);
      if (isList) withDroppedRows();
    },
    addPart() { keptStory?.append(...copyOf(story = storyElement(), true).childNodes); },
    // These change the kept copy alone.
    link(pairs) {
      for (const [number, url] of pairs) {
        const copy = copies.get(known[number]), link = inert.createElement("a");
        if (copy?.localName === "option") copy.setAttribute("value", url);
        else if (copy?.localName === "a") copy.setAttribute("href", url);
        else if (copy) {
          link.href = url;
          copy.removeAttribute("onclick");
          if (copy.matches("li,td")) { link.append(...copy.childNodes); copy.append(link); }
          else { copy.replaceWith(link); link.append(copy); }
        }
      }
    },
    drop(wanted) { for (const number of wanted) copies.get(known[number])?.remove(); },
    html: () => `<!DOCTYPE html>${kept.outerHTML}`,
  };
}
