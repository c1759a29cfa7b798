// Pasted, dropped and chosen files are uploaded, and a link to each goes into the text.

const MOST_BYTES = 25 * 1024 * 1024;

export function takeFiles(editor) {
  const { box, toolbar, data } = editor;
  const sheet = box.parentElement;
  // Each file that is still to go up, with the point in the text where it was put.
  const waiting = [];
  let uploading = Promise.resolve();
  let failures = 0;
  let lastText;

  async function upload(entry) {
    try {
      if (entry.file.size > MOST_BYTES) throw new Error(data.tooLarge);
      editor.say(data.uploading);
      const body = new FormData();
      body.append("files", entry.file);
      const { markdown } = await (await editor.post(data.uploadUrl, body)).json();
      const { at } = entry;
      const text = `${at && box.value[at - 1] !== "\n" ? "\n\n" : ""}${markdown}\n\n`;
      const alongside = waiting.filter((each) => each.at === at);
      editor.insert(text, at);
      for (const each of alongside) each.at = at + text.length;
    } catch ({ message }) {
      failures += 1;
      const reason = [data.offline, data.signedOut].includes(message) ? data.unreachable : message;
      editor.warn(`${data.uploadFailed.replace("{name}", () => entry.file.name)} ${reason}`);
    }
    waiting.shift();
    editor.say("");
  }

  function take(files) {
    if (!waiting.length) for (const earlier of editor.warnings.querySelectorAll(".error")) earlier.remove();
    lastText = box.value;
    for (const file of files) {
      const entry = { file, at: box.selectionEnd };
      waiting.push(entry);
      uploading = uploading.then(() => upload(entry));
    }
  }

  // Typing before a file's point moves it along.
  box.addEventListener("input", () => {
    if (!waiting.length) return;
    const { value } = box;
    let start = 0;
    while (start < value.length && value[start] === lastText[start]) start += 1;
    for (const each of waiting) {
      if (start < each.at) each.at = Math.max(start, each.at + value.length - lastText.length);
    }
    lastText = value;
  });

  // Resolves to whether every upload that was under way has ended well, and says so if not.
  editor.finishUploads = async () => {
    const before = failures;
    if (!waiting.length) return true;
    editor.isWaiting = true;
    editor.say("");
    while (waiting.length) await uploading;
    editor.isWaiting = false;
    editor.say("");
    if (failures === before) return true;
    editor.warn(data.notSent).scrollIntoView({ block: "nearest" });
    return false;
  };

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
