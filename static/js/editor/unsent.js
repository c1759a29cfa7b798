// The browser's copies of what editors hold. A copy stays until the site says that it has it.
//
// A copy is sent as a save of the page that typed it, from whichever page is open. The site alone
// knows whether it is news, so sending one late or twice does no harm.

import { post } from "./requests.js";
import { forget, keep, keptUnder } from "./storage.js";

export const PATIENCE = 15000;
export const RETRY_PAUSE = 8000;

const { user } = document.querySelector("script[data-user]")?.dataset ?? {};
const group = location.pathname.match(/^\/g\/[^/]+\//)?.[0];
let timer;

export const keepCopy = (name, url, fields) => keep(name, { ...fields, url, user });

// A copy that lacks these is taken to be this person's, in this group, and as old as its page.
const DEFAULTS = { user, url: group && `${group}write/save/`, typed: "1" };

// Oldest first, and never those of someone else who used this browser.
export function copiesUnder(prefix) {
  return keptUnder(prefix)
    .map(([name, kept]) => {
      const { user, url, ...fields } = { ...DEFAULTS, ...kept };
      return { name, user, url, fields };
    })
    .filter((copy) => copy.user === user)
    .sort((one, other) => one.fields.typed - other.fields.typed);
}

// Unless its page has typed on meanwhile.
export function forgetCopy({ name, fields }) {
  if (copiesUnder(name).every((now) => now.fields.typed === fields.typed)) forget(name);
}

// Resolves to the site's `answer` if it has the text, or else to the `status` of its reply, if any.
export async function saveCopy(copy) {
  const options = { signal: AbortSignal.timeout(PATIENCE) };
  const response = copy.url && (await post(copy.url, new URLSearchParams(copy.fields), options));
  if (!response?.ok) return { status: response?.status, isUnreachable: response === null || response?.status >= 500 };
  forgetCopy(copy);
  return { answer: await response.json() };
}

// An editor on this page looks after its own copies, since it may have to show one.
export async function saveAll() {
  clearTimeout(timer);
  const shown = [...document.querySelectorAll("[data-place]")].map(({ dataset }) => `draft:${dataset.place}:`);
  let isNews = false;
  for (const copy of copiesUnder("draft:")) {
    if (shown.some((prefix) => copy.name.startsWith(prefix))) continue;
    const { answer, isUnreachable } = await saveCopy(copy);
    if (isUnreachable) return (timer = setTimeout(saveAll, RETRY_PAUSE));
    isNews ||= answer?.stamp && !document.querySelector(`[name=stamp][value="${answer.stamp}"]`);
  }
  if (isNews && location.pathname === `${group}drafts/`) location.reload();
}

// Asked before signing out, which erases the copies.
export async function isAllSaved() {
  await Promise.all(copiesUnder("draft:").map(saveCopy));
  const isUnsent = ([, { original, text, isSent }]) => text !== original && !isSent;
  return !copiesUnder("draft:").length && !keptUnder("box:").some(isUnsent);
}
