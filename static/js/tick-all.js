// Keeps a list of tick boxes, its "All" box and the count on its button in step.

for (const button of document.querySelectorAll("[data-count-ticked]")) {
  const { form } = button;
  const all = form.querySelector("[data-tick-all]");
  const rows = [...form.querySelectorAll("[name=ticked]:not([data-tick-all])")];
  // Left to name only those on other pages, "All" lets a row on this one be unticked.
  const here = new Set(rows.map((row) => row.value));
  const elsewhere = all?.value.split(",").filter((id) => !here.has(id)) ?? [];
  if (all) all.value = elsewhere.join();

  const count = () => {
    const ticked = rows.filter((row) => row.checked).length;
    if (all) all.indeterminate = all.checked && ticked < rows.length;
    button.textContent = button.dataset.countTicked.replace("{count}", ticked + (all?.checked ? elsewhere.length : 0));
  };
  form.addEventListener("change", ({ target }) => {
    if (target === all) for (const row of rows) row.checked = all.checked;
    if (target.name === "ticked") count();
  });
  // The Back button brings ticks back.
  addEventListener("pageshow", () => {
    if (all?.checked || rows.some((row) => row.checked !== row.defaultChecked)) count();
  });
}
