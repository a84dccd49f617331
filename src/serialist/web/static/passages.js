// Measures where on the screen a chapter is, and finds a search's words in it.
export const READING_LINE = 64;
const BLOCKS = "p, h1, h2, h3, h4, h5, h6, li, dt, dd, pre, tr, img";

export function passagesOf(story) {
  const blocks = [...story.querySelectorAll(BLOCKS)].filter((block) => !block.querySelector(BLOCKS));
  const isAtFoot = () => story.getBoundingClientRect().bottom <= innerHeight + 2;

  function point() {
    let [low, high] = [0, blocks.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (blocks[middle].getBoundingClientRect().bottom > READING_LINE + 4) high = middle;
      else low = middle + 1;
    }
    // A short paragraph is best read again from its start. A strip, or a wall of text, is not.
    const { top = 0, height = 0 } = blocks[low]?.getBoundingClientRect() ?? {};
    const share = height > innerHeight * 0.6 ? Math.min(Math.max((READING_LINE - top) / height, 0), 1) : 0;
    return { paragraph: low, share: Number(share.toFixed(4)), finished: isAtFoot() };
  }

  function show({ paragraph, share }) {
    const block = blocks[Math.min(paragraph, blocks.length - 1)]?.getBoundingClientRect();
    if (block && (paragraph || share)) scrollBy(0, block.top + share * block.height - READING_LINE);
  }

  return { point, show, isAtFoot };
}

// Marks `words` where they follow `before`, or else where they first stand. Returns the first mark, if any.
export function markWords(root, words, before) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), letters = [];
  let text = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("rt, rp")) continue;
    for (const { 0: run, index } of node.data.matchAll(/\S+/g)) {
      for (let at = 0; at < run.length; at++) letters.push([node, index + at]);
      text += run;
    }
  }
  const [wanted, lead] = [words, before].map((each) => each.replace(/\s/g, ""));
  let start = -1;
  for (let cut = 0; start < 0 && cut <= lead.length; cut++) {
    const found = text.indexOf(lead.slice(cut) + wanted);
    if (found >= 0) start = found + lead.length - cut;
  }
  if (start < 0 || !wanted) return null;
  const ranges = new Map();
  for (const [node, at] of letters.slice(start, start + wanted.length)) {
    if (!ranges.has(node)) ranges.set(node, new Range()).get(node).setStart(node, at);
    ranges.get(node).setEnd(node, at + 1);
  }
  for (const range of ranges.values()) range.surroundContents(document.createElement("mark"));
  return root.querySelector("mark:not([class])");
}
