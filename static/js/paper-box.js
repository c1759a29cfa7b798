// The paper box: Enter submits, and papers that the group knows are offered while typing.

const PAUSE_MS = 250;
const hintsUrl = location.pathname.match(/^\/g\/[^/]+\//)?.[0] + "papers/hints/";
let timer;

const boxOf = (element) => element.closest("[data-paper-box]");

async function showHints(input) {
  const asked = input.value;
  const body = new URLSearchParams({
    paper: asked,
    csrfmiddlewaretoken: input.form.elements.csrfmiddlewaretoken.value,
  });
  const reply = await fetch(hintsUrl, { method: "POST", body }).catch(() => null);
  const html = reply?.ok && !reply.redirected ? await reply.text() : "";
  if (input.value === asked) boxOf(input).querySelector(".hints").innerHTML = html;
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-paper-box] textarea")) return;
  clearTimeout(timer);
  timer = setTimeout(showHints, PAUSE_MS, target);
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-paper-box] textarea")) return;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  // In the editor, the form's button would publish a post that is not yet written.
  const { form } = event.target;
  const text = form.querySelector("textarea[name=text]");
  if (text) text.focus();
  else form.requestSubmit(form.querySelector("button:not([type=button])"));
});

document.addEventListener("click", ({ target }) => {
  const choice = target.closest("[data-paper-choice]");
  if (!choice) return;
  const input = boxOf(choice).querySelector("textarea");
  input.value = choice.dataset.paperChoice;
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
});
