// Asks the page that opened this window, through the bookmarklet, for its contents. Nothing is sent until a button is pressed.
const form = document.getElementById("capture");
const offer = document.getElementById("hand-over");
const address = form.elements.url.value;

addEventListener("message", ({ source, origin, data }) => {
  // A site may hand over only its own pages.
  if (source !== opener || typeof data?.html !== "string" || origin !== new URL(address).origin) return;
  const page = new DataTransfer();
  page.items.add(new File([data.html], "page.html", { type: "text/html" }));
  form.elements.page.files = page.files;
  offer.hidden = false;
});
form.elements.url.addEventListener("input", () => (offer.hidden = true));
form.addEventListener("formdata", ({ formData }) => formData.get("action") === "archive" || formData.delete("page"));
window.opener?.postMessage("serialist:page", "*");
