// Keeps what is typed in a `<textarea data-keep="KEY">` that has no editor around it.
// KEY must name the member, so that nobody else on this computer is shown the text.

import { forget, keep, keptUnder } from "./storage.js";

for (const box of document.querySelectorAll("textarea[data-keep]")) {
  const name = `box:${box.dataset.keep}:`;
  for (const [, { original, text }] of keptUnder(name)) {
    // If the page has another text by now, this one was saved.
    if (original === box.defaultValue) box.value = text;
    else forget(name);
  }
  const keepText = (isSent) => keep(name, { original: box.defaultValue, text: box.value, isSent });
  box.addEventListener("input", () => keepText(false));
  box.form.addEventListener("submit", () => keepText(navigator.onLine));
}
