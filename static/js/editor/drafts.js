// Keeps what is typed: in the browser at once, and on the server a moment later.
// The browser's copy goes as soon as the server has the text, and on signing out.

import { recoverCopies } from "./recovery.js";
import { forget } from "./storage.js";
import { keepCopy, PATIENCE, RETRY_PAUSE } from "./unsent.js";

const PAUSE = 1200;
const LONGEST_PAUSE = 8000;

export function keepDrafts(editor) {
  const { form, data } = editor;
  const { seal, stamp, typed } = form.elements;
  const prefix = `draft:${seal.dataset.place}:`;
  const ownName = prefix + seal.dataset.tab;
  // Typing is timed on the site's clock, so that texts from two devices can be put in order.
  const sinceServed = performance.now() - (performance.getEntriesByType("navigation")[0]?.responseStart ?? 0);
  const clockOffset = Math.round(Number(typed.dataset.clock) + sinceServed - Date.now());
  let unsavedSince = null;
  let saving = Promise.resolve();
  let isSending = false;
  let timer;

  const fields = () =>
    [...new FormData(form)].filter(([name]) => !["csrfmiddlewaretoken", "files"].includes(name));

  function changed() {
    typed.value = Math.max(Date.now() + clockOffset, Number(typed.value || typed.dataset.clock) + 1);
    keepCopy(ownName, data.saveUrl, Object.fromEntries(fields()));
    unsavedSince ??= Date.now();
    editor.say("");
    clearTimeout(timer);
    timer = setTimeout(save, Date.now() - unsavedSince > LONGEST_PAUSE ? 0 : PAUSE);
  }

  // One at a time, so that each has the stamp that the last one brought.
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
      followInAddress(answer.draft);
      if (unsavedSince === null) {
        forget(ownName);
        editor.say(answer.stamp ? data.saved : "");
      }
      if (!answer.warning) return "saved";
      editor.warnings.querySelector("[data-rival]")?.remove();
      editor.warnings.insertAdjacentHTML("beforeend", answer.warning);
      return "warned";
    } catch (error) {
      unsavedSince ??= Date.now();
      editor.say(error.message);
      timer = setTimeout(save, RETRY_PAUSE);
      return error.message === data.offline ? "offline" : "refused";
    }
  }

  // An address that chose a draft, or none, must bring this text back on a reload.
  function followInAddress(draft) {
    const address = new URL(location);
    if (!(draft && address.searchParams.has("draft"))) return;
    address.searchParams.set("draft", draft);
    history.replaceState(null, "", address);
  }

  async function mayBeSent() {
    if (!(await editor.finishUploads())) return false;
    // Saving first shows that the site can be reached, and that this tab is not a stale one.
    changed();
    const outcome = await save();
    return outcome !== "offline" && outcome !== "warned" && editor.finishUploads();
  }

  async function send(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    if (!(await mayBeSent())) return (isSending = false);
    clearTimeout(timer);
    unsavedSince = null;
    form.submit();
    setTimeout(() => (isSending = false), PATIENCE);
  }

  form.addEventListener("input", changed);
  form.addEventListener("submit", send);
  addEventListener("online", save);
  addEventListener("pageshow", () => (isSending = false));
  document.addEventListener("visibilitychange", () => document.hidden && save());
  recoverCopies(editor, { prefix, ownName });
}
