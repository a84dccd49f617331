// Turns a tap in the inert copy of a page into a selector in the form. Each tool has its own field, and its own attribute.
const form = document.getElementById("mend");
const copy = document.getElementById("copy");
const USES = ["body", "keep", "drop", "next"];
const blocks = [...copy.querySelectorAll(USES.map((use) => `[data-${use}]`).join())];
const { tool } = form.elements;
const chosen = (use) => form.elements[use].value.split("\n").map((line) => line.trim()).filter(Boolean);

function draw() {
  const lists = USES.map(chosen);
  for (const block of blocks) {
    const use = USES.findLast((each, at) => lists[at].includes(block.dataset[each]));
    if (use) block.dataset.picked = use;
    else delete block.dataset.picked;
    if (tool.value in block.dataset) block.tabIndex = 0;
    else block.removeAttribute("tabindex");
  }
}

function pick(target) {
  const use = tool.value, selector = target.closest(`[data-${use}]`)?.dataset[use], before = chosen(use);
  const nothing = { keep: "That is in the chapter already.", drop: "That is the story itself.", next: "Tap a link." };
  document.getElementById("picked").textContent = selector ? "" : nothing[use] ?? "";
  if (!selector) return;
  const others = form.elements[use].type === "textarea" ? before.filter((each) => each !== selector) : [];
  form.elements[use].value = [...others, ...(before.includes(selector) ? [] : [selector])].join("\n");
  draw();
}

copy.addEventListener("click", ({ target }) => pick(target));
copy.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  pick(event.target);
});
form.addEventListener("input", draw);
draw();
