// A box that ticks every row of its form.

for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.closest("label").hidden = false;
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("[name=ticked]")) box.checked = all.checked;
  });
}
