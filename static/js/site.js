// What every page gets. Pages work without it.

const { maths: mathsModule, htmx, unsent } = document.querySelector("script[data-maths]").dataset;

// htmx weighs as much as all other scripts together, and few pages use it.
if (document.querySelector("[hx-get], [hx-post]")) {
  addEventListener("load", () => document.head.append(Object.assign(document.createElement("script"), { src: htmx })));
}

async function typesetMaths(root) {
  if (root.querySelector?.(".math")) (await import(mathsModule)).typeset(root);
}

typesetMaths(document.body);
document.addEventListener("htmx:afterSettle", () => typesetMaths(document.body));

// Few pages find text that is waiting in the browser, so its code is loaded only then.
function hasUnsent() {
  try {
    return unsent && Object.keys(localStorage).some((name) => /^(draft|box):/.test(name));
  } catch {
    return false;
  }
}

const saveUnsent = async () => hasUnsent() && (await import(unsent)).saveAll();
saveUnsent();
addEventListener("online", saveUnsent);

document.getElementById("sign-out")?.addEventListener("submit", async (event) => {
  if (!hasUnsent()) return;
  event.preventDefault();
  const { target: form, submitter } = event;
  const isSafe = await import(unsent).then(({ isAllSaved }) => isAllSaved(), () => false);
  if (!(isSafe || confirm(document.querySelector("[data-erase]").dataset.erase))) return;
  form.action = submitter.formAction;
  form.submit();
});

// Controls that are of no use without scripts start out hidden.
for (const control of document.querySelectorAll("[data-copy], [data-print]")) control.hidden = false;

// A reminder's link ends in #next, and its reader has come to type.
if (location.hash === "#next") addEventListener("load", () => document.querySelector("#next textarea")?.focus());

document.addEventListener("submit", ({ target: form }) => {
  const notice = form.querySelector("[data-sending]");
  if (!notice) return;
  notice.hidden = ![...form.querySelectorAll("[type=file]")].some(({ value }) => value);
  // The Back button would bring the page back as it was left.
  addEventListener("pagehide", () => (notice.hidden = true), { once: true });
});

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
  if (target.closest("[data-print]")) print();

  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  source.select();
  // Browsers offer the clipboard only over https or loopback; elsewhere the text stays selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.value);
  button.textContent = button.dataset.copied;
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector("details.menu[open]");
  if (key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
