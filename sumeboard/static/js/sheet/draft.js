// The page on which a batch is drafted: column chips, and photos by the hundred.
import { upload } from "../transfer.js";
import "./dropping.js";
import { whileUploading } from "./saving.js";

const byId = (id) => document.getElementById(id);

addEventListener("click", ({ target }) => {
  const chip = target.closest("[data-insert]");
  if (!chip) return;
  const prompt = byId("template");
  const gap = /\S$/.test(prompt.value.slice(0, prompt.selectionStart)) ? " " : "";
  prompt.setRangeText(gap + chip.dataset.insert, prompt.selectionStart, prompt.selectionEnd, "end");
  prompt.focus();
  prompt.dispatchEvent(new Event("input", { bubbles: true }));
});

addEventListener("click", ({ target }) => {
  if (!target.dataset.rename) return;
  byId("name").value = target.dataset.rename;
  byId("name").dispatchEvent(new Event("input", { bubbles: true }));
});

const photos = byId("photos");
const progress = byId("photo-progress");
const [words, stop, bar] = progress.children;
let cancel;
let [sent, chosen] = [0, 0];

function count() {
  if (sent === chosen) [sent, chosen] = [0, 0];
  progress.hidden = !chosen;
  words.textContent = `Uploading ${sent + 1} of ${chosen}`;
  bar.value = sent / (chosen || 1);
}

async function send(fields, file) {
  const { signal } = cancel;
  try {
    await upload(photos.action, fields, file, { signal });
  } catch ({ message }) {
    if (!signal.aborted) byId("photo-refusals").append(Object.assign(document.createElement("li"), { textContent: message }));
  }
  sent++;
  count();
}

stop.addEventListener("click", () => cancel.abort());

byId("photo-files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (!chosen) {
    cancel = new AbortController();
    byId("photo-refusals").replaceChildren();
  }
  chosen += files.length;
  count();
  progress.scrollIntoView({ block: "nearest" });
  const fields = Object.fromEntries(new FormData(photos));
  whileUploading(Promise.all(files.map((file) => send(fields, file))));
});
