// Completes a member's name after `@`.

const TYPED_MENTION = /(?:^|[^\w/])@((?:[\p{L}\p{N}][^@\n]{0,40})?)$/u;
const MOST_OFFERED = 6;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Measured on a copy of the text so far, since a text box does not say where its caret is.
function belowCaret(box) {
  const textContent = box.value.slice(0, box.selectionStart);
  const mirror = Object.assign(document.createElement("div"), { className: "mirror", textContent });
  box.after(mirror);
  const height = mirror.offsetHeight;
  mirror.remove();
  return box.offsetTop + Math.min(height - box.scrollTop, box.offsetHeight) - 8;
}

export function completeMentions(editor) {
  const { box, data } = editor;
  const list = document.createElement("ul");
  const id = `mentions-${editor.form.elements.seal.dataset.tab}`;
  Object.assign(list, { id, className: "mentions", role: "listbox", ariaLabel: data.members });
  let roster;
  let chosen = 0;

  const typed = () => box.value.slice(0, box.selectionStart).slice(-50).match(TYPED_MENTION)?.[1];

  async function offer() {
    if (typed() === undefined) return close();
    roster ??= fetch(data.namesUrl).then((response) => response.json());
    const { names = [], hints = {} } = await roster.catch(() => ((roster = null), {}));
    const wanted = typed();
    const fits = (name) => ` ${folded(name)}`.includes(` ${folded(wanted)}`);
    const found = wanted === undefined ? [] : names.filter(fits).slice(0, MOST_OFFERED);
    if (!found.length) return close();
    list.replaceChildren(...found.map((name, index) => option(name, hints[name], index)));
    box.after(list);
    list.style.top = `${belowCaret(box)}px`;
    box.setAttribute("aria-controls", id);
    choose(0);
  }

  // Members who share a name each have a hint of who they are.
  function option(name, hint, index) {
    const item = document.createElement("li");
    Object.assign(item, { id: `${id}-${index}`, role: "option", textContent: name });
    if (hint) item.append(Object.assign(document.createElement("small"), { textContent: hint }));
    return item;
  }

  function choose(index) {
    chosen = (index + list.children.length) % list.children.length;
    [...list.children].forEach((item, each) => (item.ariaSelected = each === chosen));
    box.setAttribute("aria-activedescendant", list.children[chosen].id);
    list.scrollIntoView({ block: "nearest" });
  }

  function accept(item) {
    const start = box.selectionStart - (typed() ?? "").length;
    editor.type(`${item.firstChild.textContent} `, start, box.selectionStart);
    close();
  }

  function close() {
    list.remove();
    box.removeAttribute("aria-controls");
    box.removeAttribute("aria-activedescendant");
  }

  box.addEventListener("input", offer);
  box.addEventListener("blur", close);
  box.addEventListener("click", close);
  box.addEventListener("keydown", (event) => {
    if (!list.isConnected || event.isComposing) return;
    if (event.key === "ArrowDown") choose(chosen + 1);
    else if (event.key === "ArrowUp") choose(chosen - 1);
    else if (event.key === "Enter" || event.key === "Tab") accept(list.children[chosen]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // The text box keeps the focus.
    if (event.target !== list) accept(event.target.closest("li"));
  });
}
