// Keeps what is typed in a `<textarea data-keep="KEY">` that has no editor around it.
// KEY must name the member, so that nobody else on this computer is shown the text.
// `data-saved` names the text that the site has for the box.

import { forget, keep, keptUnder } from "./storage.js";

for (const box of document.querySelectorAll("textarea[data-keep]")) {
  const name = `box:${box.dataset.keep}:`;
  const { saved } = box.dataset;
  for (const [, kept] of keptUnder(name)) {
    // If the site has another text by now, this one was saved.
    if (kept.saved === saved) box.value = kept.text;
    else forget(name);
  }
  const keepText = (isSent) =>
    keep(name, { saved, original: box.defaultValue, text: box.value, isSent });
  box.addEventListener("input", () => keepText(false));
  box.form.addEventListener("submit", () => keepText(navigator.onLine));
}
