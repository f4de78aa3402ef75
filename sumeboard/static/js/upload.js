// The Upload button: each file goes by itself, with its progress or its refusal in a tray.
import { showProgress, upload } from "./transfer.js";

// Outside the form, which a refresh may redraw.
const tray = Object.assign(document.createElement("ul"), { className: "upload-tray", ariaLabel: "Uploads", ariaLive: "polite" });
document.body.append(tray);

async function send(form, fields, file) {
  const row = form.querySelector("template").content.firstElementChild.cloneNode(true);
  const [words, button, bar] = row.children;
  const cancel = new AbortController();
  words.textContent = bar.ariaLabel = file.name;
  button.ariaLabel = `Cancel ${file.name}`;
  button.addEventListener("click", () => {
    cancel.abort();
    row.remove();
  });
  tray.append(row);
  try {
    await upload(form.action, fields, file, { signal: cancel.signal, onProgress: (part) => showProgress(bar, part) });
    row.remove();
    return true;
  } catch (error) {
    row.classList.add("error");
    words.textContent = error.message;
    button.ariaLabel = "Dismiss";
    bar.remove();
    return false;
  }
}

addEventListener("change", async ({ target }) => {
  if (!target.matches("[data-upload] [type=file]")) return;
  const { form } = target;
  const files = [...target.files];
  const fields = Object.fromEntries(new FormData(form));
  target.value = "";
  tray.querySelectorAll(".error").forEach((row) => row.remove());

  const stored = (await Promise.all(files.map((file) => send(form, fields, file)))).filter(Boolean).length;
  if (!stored) return;
  const message = `Uploaded ${stored} ${stored === 1 ? "file" : "files"}.`;
  htmx.trigger(document.body, "toast", { message, level: "success" });
  htmx.trigger(document.body, "done");
});
