// Improves each editor on the page. All of them work without it.

import { keepDrafts } from "./drafts.js";
import { takeFiles } from "./files.js";
import { completeMentions } from "./mentions.js";
import { replyInPlace } from "./replies.js";
import { startToolbar } from "./toolbar.js";

class Editor {
  constructor(form) {
    this.form = form;
    this.box = form.elements.text;
    this.toolbar = form.querySelector(".toolbar");
    // The addresses to call, and the translated words to say.
    this.data = this.toolbar.dataset;
    this.uploads = Promise.resolve();
  }

  say(words) {
    this.form.querySelector("[data-status]").textContent = words;
  }

  // Replaces the selection as typing would, so that undo still works.
  type(text, start = this.box.selectionStart, end = this.box.selectionEnd) {
    this.box.focus();
    this.box.setSelectionRange(start, end);
    if (document.activeElement === this.box && document.execCommand("insertText", false, text)) return;
    this.box.setRangeText(text, start, end, "end");
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // Resolves to the site's answer, or throws an error whose message can be shown.
  async post(url, body, options = {}) {
    // Signing in again, in another tab, changes the token.
    const token = this.form.elements.csrfmiddlewaretoken;
    token.value = document.cookie.match(/csrftoken=(\w+)/)?.[1] ?? token.value;
    const headers = { "X-CSRFToken": token.value };
    const request = { method: "POST", body, headers, redirect: "manual", ...options };
    const response = await fetch(url, request).catch(() => null);
    if (response?.ok) return response;
    if (response?.status === 422) throw new Error((await response.json()).error);
    if (response && response.status < 500) throw new Error(this.data.signedOut);
    throw new Error(this.data.offline);
  }
}

for (const form of document.querySelectorAll("form.editor")) {
  const editor = new Editor(form);
  completeMentions(editor);
  startToolbar(editor);
  takeFiles(editor);
  keepDrafts(editor);
  if (form.matches("#comments *")) replyInPlace(editor);
}
