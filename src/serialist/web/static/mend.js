// Turns a click in the inert copy of a page into a selector in the form.
const form = document.getElementById("mend");
const copy = document.getElementById("copy");
const status = document.getElementById("picked");
const { body, next, drop, tool } = form.elements;
const blocks = [...copy.querySelectorAll("[data-selector]")];
const dropped = () => drop.value.split("\n").map((line) => line.trim()).filter(Boolean);
const wanted = () => (tool.value === "next" ? "[data-link]" : "[data-selector]:not([data-link])");

function draw() {
  const left = dropped();
  for (const block of blocks) {
    const { selector } = block.dataset;
    const role = selector === body.value ? "body" : selector === next.value ? "next" : left.includes(selector) && "drop";
    if (role) block.dataset.picked = role;
    else delete block.dataset.picked;
    if (block.matches(wanted())) block.tabIndex = 0;
    else block.removeAttribute("tabindex");
  }
  const words = copy.querySelector("[data-picked=body]")?.innerText.trim().replace(/\s+/g, " ");
  status.textContent = words ? `Begins “${words.slice(0, 36)}…”` : "";
}

function pick(target) {
  const selector = target.closest(wanted())?.dataset.selector;
  if (!selector) return;
  const left = dropped();
  if (tool.value !== "drop") form.elements[tool.value].value = form.elements[tool.value].value === selector ? "" : selector;
  else drop.value = (left.includes(selector) ? left.filter((each) => each !== selector) : [...left, selector]).join("\n");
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
