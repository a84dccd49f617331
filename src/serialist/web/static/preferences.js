// Loaded before the first paint, so that a page never flashes in the wrong theme. The choices belong to this device.
{
  const names = ["theme", "font", "size", "width"];
  const root = document.documentElement;
  try {
    for (const name of names) {
      const value = localStorage.getItem(`serialist.${name}`);
      if (value) root.dataset[name] = value;
    }
  } catch {
    // Storage is switched off: the defaults apply.
  }
  addEventListener("DOMContentLoaded", () => {
    for (const input of document.querySelectorAll("input[data-preference]")) {
      if (root.dataset[input.name] === input.value) input.checked = true;
      input.addEventListener("change", () => {
        dispatchEvent(new Event("preferencechanging"));
        root.dataset[input.name] = input.value;
        localStorage.setItem(`serialist.${input.name}`, input.value);
      });
    }
  });
}
