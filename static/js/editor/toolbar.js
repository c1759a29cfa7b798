// The formatting buttons, their shortcuts, and the preview.

export function startToolbar(editor) {
  const { form, box, toolbar } = editor;
  const buttons = [...toolbar.querySelectorAll("button")];
  toolbar.hidden = false;

  toolbar.addEventListener("click", ({ target }) => {
    const { dataset } = target.closest("button") ?? { dataset: {} };
    if ("preview" in dataset) return togglePreview(editor);
    if (box.hidden) togglePreview(editor);
    if (dataset.around) surround(editor, dataset);
    if (dataset.line) markLines(editor, dataset.line);
    if ("link" in dataset) link(editor);
  });

  // The toolbar is one stop for the Tab key; the arrows move within it.
  buttons.slice(1).forEach((button) => (button.tabIndex = -1));
  toolbar.addEventListener("keydown", ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) buttons.at((buttons.indexOf(target) + step) % buttons.length).focus();
  });

  const shortcuts = (event) => {
    const withControl = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
    const button = buttons.find(({ dataset }) => dataset.key === event.key);
    if (withControl && event.key === "Enter") form.requestSubmit();
    else if (withControl && button && event.target === box) button.click();
    // Enter in the title or the paper's box moves on; it must not publish.
    else if (event.key === "Enter" && !event.isComposing && isLine(event.target)) box.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  form.addEventListener("keydown", shortcuts, { capture: true });
}

const isLine = (field) => field.matches("input, [name=paper]");

function selection({ box }) {
  const typed = box.value.slice(box.selectionStart, box.selectionEnd);
  const start = box.selectionStart + (typed.trim() ? typed.search(/\S/) : typed.length);
  return { text: typed.trim(), start, end: start + typed.trim().length };
}

function surround(editor, { around, block }) {
  const { box } = editor;
  const { text, start, end } = selection(editor);
  const isBlock = block && text.includes("\n");
  const lineStart = start && box.value[start - 1] !== "\n" ? "\n" : "";
  const [before, after] = isBlock ? [`${lineStart}${block}\n`, `\n${block}\n`] : [around, around];
  const from = start - before.length;
  const hasMarks = text && box.value.slice(from, end + after.length) === before + text + after;
  // Stars come in pairs for bold, so only an odd one out is italic.
  const isSurrounded = hasMarks && (around !== "*" || starsAround(box.value, start, end) % 2 === 1);
  if (isSurrounded) editor.type(text, from, end + after.length);
  else editor.type(before + text + after, start, end);
  const inside = isSurrounded ? from : start + before.length;
  box.setSelectionRange(inside, inside + text.length);
}

function starsAround(value, start, end) {
  let count = 0;
  while (value[start - count - 1] === "*" && value[end + count] === "*") count += 1;
  return count;
}

function markLines(editor, mark) {
  const { value, selectionStart, selectionEnd } = editor.box;
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const lines = value.slice(start, end).split("\n");
  const isMarked = lines.every((line) => line.startsWith(mark));
  const changed = lines.map((line) => (isMarked ? line.slice(mark.length) : mark + line));
  editor.type(changed.join("\n"), start, end);
}

function link(editor) {
  const { text, start, end } = selection(editor);
  const isAddress = /^https?:\/\/\S+$/.test(text);
  editor.type(isAddress ? `[](${text})` : `[${text}]()`, start, end);
  const caret = start + (text && !isAddress ? text.length + 3 : 1);
  editor.box.setSelectionRange(caret, caret);
}

async function togglePreview(editor) {
  const { form, box, toolbar, data } = editor;
  const pane = form.querySelector(".preview");
  const show = pane.hidden;
  if (show) {
    try {
      const body = new URLSearchParams({ text: box.value, seal: form.elements.seal.value });
      const response = await editor.post(data.previewUrl, body);
      pane.innerHTML = await response.text();
    } catch (error) {
      return editor.say(error.message);
    }
  }
  [pane.hidden, box.hidden] = [!show, show];
  toolbar.querySelector("[data-preview]").ariaPressed = show;
  if (!show) box.focus();
  else if (pane.querySelector(".math")) {
    (await import(document.querySelector("script[data-maths]").dataset.maths)).typeset(pane);
  }
}
