// Keeps what is typed: in the browser at once, and on the server a moment later.
// The browser's copy goes as soon as the server has the text, and on signing out.

import { forget, keep, keptUnder } from "./storage.js";

const PAUSE = 1200;
const LONGEST_PAUSE = 8000;
const PATIENCE = 15000;
const TYPED = ["text", "title", "takeaway", "tags", "paper"];

export function keepDrafts(editor) {
  const { form, box, data } = editor;
  const { seal, stamp } = form.elements;
  const place = `draft:${seal.dataset.place}:`;
  const key = place + seal.dataset.tab;
  let unsavedSince = null;
  let saving = Promise.resolve();
  let isSending = false;
  let timer;

  const fields = () =>
    [...new FormData(form)].filter(([name]) => !["csrfmiddlewaretoken", "files"].includes(name));

  function changed() {
    keep(key, Object.fromEntries(fields()));
    unsavedSince ??= Date.now();
    editor.say("");
    clearTimeout(timer);
    timer = setTimeout(save, Date.now() - unsavedSince > LONGEST_PAUSE ? 0 : PAUSE);
  }

  // One at a time, so that an older text never lands after a newer one.
  const save = () => (saving = saving.then(saveNow));

  async function saveNow() {
    clearTimeout(timer);
    if (unsavedSince === null) return "saved";
    unsavedSince = null;
    const body = new URLSearchParams(fields());
    // A small request can outlive its tab.
    const options = { keepalive: `${body}`.length < 30000, signal: AbortSignal.timeout(PATIENCE) };
    try {
      const answer = await (await editor.post(data.saveUrl, body, options)).json();
      stamp.value = answer.stamp;
      if (unsavedSince === null) {
        forget(key);
        editor.say(answer.stamp ? data.saved : "");
      }
      if (!answer.warning) return "saved";
      form.querySelector("[data-warning]").innerHTML = answer.warning;
      return "warned";
    } catch (error) {
      unsavedSince ??= Date.now();
      editor.say(error.message);
      timer = setTimeout(save, LONGEST_PAUSE);
      return error.message === data.offline ? "offline" : "refused";
    }
  }

  async function send(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    await editor.uploads;
    // Saving first shows that the site can be reached, and that this tab is not a stale one.
    unsavedSince ??= Date.now();
    const outcome = await save();
    if (outcome === "offline" || outcome === "warned") {
      isSending = false;
      return;
    }
    clearTimeout(timer);
    unsavedSince = null;
    form.submit();
    setTimeout(() => (isSending = false), PATIENCE);
  }

  function recover() {
    const sentTab = document.cookie.match(/\bsent=(\w+)/)?.[1];
    for (const [name] of keptUnder("draft:")) if (name.endsWith(`:${sentTab}`)) forget(name);

    for (const [name, kept] of keptUnder(place)) {
      forget(name);
      const isOnServer = stamp.value && TYPED.every((field) => isShown(field, kept[field]));
      if (isOnServer || !(kept.text.trim() || kept.title)) continue;
      // With the old page's stamp, the server can tell whether something newer exists.
      for (const [field, value] of Object.entries(kept)) {
        if (form.elements[field] && field !== "seal") form.elements[field].value = value;
      }
      changed();
      return editor.say(data.recovered);
    }
  }

  const isShown = (field, kept = "") =>
    kept.replaceAll("\r", "") === (form.elements[field]?.value ?? "");

  recover();
  form.addEventListener("input", changed);
  form.addEventListener("submit", send);
  addEventListener("online", save);
  addEventListener("pageshow", () => (isSending = false));
  document.addEventListener("visibilitychange", () => document.hidden && !isSending && save());
}
