// Choosing, dropping, pasting and removing files.
import { showProgress, upload } from "../transfer.js";
import { add, clearFaults, complain, fieldOf, fields, limitOf, remove, roomIn, tilesOf } from "./field.js";

function addFiles(field, files) {
  clearFaults(field);
  const room = Math.max(roomIn(field), 0);
  const extra = files.slice(room).map(({ name }) => `“${name}”`);
  if (extra.length) complain(field, `${limitOf(field)} Left out: ${extra.join(", ")}.`);
  for (const file of files.slice(0, room)) {
    add(field, file.name, (values, signal, bar) => {
      const onProgress = (part) => bar() && showProgress(bar(), part);
      return upload(field.dataset.dropUrl, values, file, { signal, onProgress });
    });
  }
}

/** The field under the pointer or the focus, or else the first on show that suits this type, an unfilled one if possible. */
function fieldFor(target, type) {
  const kind = type.match(/^(video|audio)\//)?.[1] ?? "image";
  const shown = fields().filter((field) => !field.closest("details:not([open]), [hidden]"));
  const suited = shown.filter(({ dataset }) => [kind, ""].includes(dataset.media));
  return fieldOf(target) ?? suited.find((field) => tilesOf(field).length < Number(field.dataset.most)) ?? suited[0] ?? shown[0];
}

const highlight = (over) => fields().forEach((field) => field.toggleAttribute("data-over", field === over));

addEventListener("click", ({ target }) => {
  const field = fieldOf(target);
  if (!field) return;
  if (target.closest("[data-choose]")) field.querySelector("[type=file]").click();
  if (target.closest("[data-remove]")) {
    clearFaults(field);
    remove(target.closest(".reference"));
  }
});

// Captured, so that the form hears `change` only when its value has changed.
addEventListener("change", (event) => {
  const { target } = event;
  if (!target.matches("[data-references] [type=file]")) return;
  event.stopPropagation();
  addFiles(fieldOf(target), [...target.files]);
  target.value = "";
}, true);

addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  // Office programs copy a picture of the text along with it.
  const isText = types.includes("text/plain") && event.target.matches?.("input, textarea");
  const field = files.length && !isText && fieldFor(document.activeElement, files[0].type);
  if (!field) return;
  event.preventDefault();
  addFiles(field, [...files]);
});

addEventListener("dragover", (event) => {
  const { types, items } = event.dataTransfer;
  const field = types.includes("Files") && fieldFor(event.target, items[0]?.type ?? "");
  if (!field) return;
  event.preventDefault();
  highlight(field);
});
addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || highlight(null));
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  const field = files.length && fieldFor(event.target, files[0].type);
  highlight(null);
  if (!field) return;
  event.preventDefault();
  addFiles(field, [...files]);
});

// A job sent now would be paid for and made without the file.
addEventListener("submit", (event) => {
  if (!event.target.querySelector(".reference[data-pending]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const message = "Nothing was sent, because a file is still uploading. Try again when it has finished.";
  htmx.trigger(document.body, "toast", { message, level: "warning" });
}, true);
