// "Reply" brings the comment box to the comment, in place of opening a page.

export function replyInPlace({ form, box }) {
  const home = form.parentElement;
  const cancel = form.querySelector("[data-cancel-reply]");

  function replyTo(id) {
    const thread = document.getElementById(`comment-${id}`)?.closest(".thread > li");
    form.elements.parent.value = thread ? id : "";
    cancel.hidden = !thread;
    (thread ?? home).append(form);
  }

  home.addEventListener("click", (event) => {
    const link = event.target.closest("[data-reply], [data-cancel-reply]");
    if (!link) return;
    event.preventDefault();
    replyTo(link.dataset.reply);
    if (box.value) form.dispatchEvent(new Event("input"));
    box.focus();
  });

  // A saved or recovered text may have been a reply.
  if (form.elements.parent.value) replyTo(form.elements.parent.value);
  form.addEventListener("recovered", () => replyTo(form.elements.parent.value));
}
