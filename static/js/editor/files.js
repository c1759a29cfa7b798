// Pasted, dropped and chosen files are uploaded, and a link to each goes into the text.

const MOST_BYTES = 25 * 1024 * 1024;

export function takeFiles(editor) {
  const { box, toolbar, data } = editor;
  const sheet = box.parentElement;
  const warnings = editor.form.querySelector("[data-warning]");

  async function upload(file) {
    if (file.size > MOST_BYTES) return refuse(data.tooLarge);
    editor.say(data.uploading);
    const body = new FormData();
    body.append("files", file);
    try {
      const { markdown } = await (await editor.post(data.uploadUrl, body)).json();
      const at = box.selectionEnd;
      const gap = at && box.value[at - 1] !== "\n" ? "\n\n" : "";
      editor.say("");
      editor.type(`${gap}${markdown}\n\n`, at, at);
    } catch (error) {
      refuse(error.message);
    }
  }

  // Not in the status line, where the next save would wipe it.
  function refuse(textContent) {
    const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent });
    editor.say("");
    warnings.append(notice);
  }

  function take(files) {
    for (const earlier of warnings.querySelectorAll(".error")) earlier.remove();
    for (const file of files) editor.uploads = editor.uploads.then(() => upload(file));
  }

  toolbar.querySelector("[data-attach]").addEventListener("click", () => {
    const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    chooser.addEventListener("change", () => take(chooser.files));
    chooser.click();
  });

  box.addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text itself.
    if (!files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    take(files);
  });

  for (const name of ["dragover", "dragleave", "drop"]) {
    sheet.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      sheet.classList.toggle("dropping", name === "dragover");
      if (name === "drop") take(event.dataTransfer.files);
    });
  }
}
