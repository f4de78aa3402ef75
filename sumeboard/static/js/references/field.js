// What every way of editing a reference field shares.
export const fields = (root = document) => [...root.querySelectorAll("[data-references]")];
export const fieldOf = (element) => element.closest?.("[data-references]");
export const listOf = (field) => field.querySelector(".references-list");
export const faultsOf = (field) => field.querySelector(".references-faults");
export const tilesOf = (field) => [...listOf(field).children];
export const announce = (words) => (document.getElementById("announcer").textContent = words);

/** When each field was last edited, by its id. */
export const editedAt = new Map();
const cancels = new Map();
const measured = new WeakSet();
let pendingCount = 0;

export function complain(field, message) {
  faultsOf(field).append(Object.assign(document.createElement("p"), { textContent: message }));
}

export const clearFaults = (field) => faultsOf(field).replaceChildren();

/** How many more files fit. A field for one always has room, since a new file replaces the old. */
export const roomIn = (field) => (field.dataset.most === "1" ? 1 : Number(field.dataset.most) - tilesOf(field).length);

export function limitOf({ dataset: { label, most } }) {
  return `“${label}” takes ${most === "1" ? "one file" : `up to ${most} files`} with this model.`;
}

export function markBusy(field) {
  const form = field.closest("form");
  form.ariaBusy = form.querySelector(".reference[data-pending]") ? "true" : null;
}

function redrawn(field) {
  editedAt.set(field.id, performance.now());
  markBusy(field);
  field.dispatchEvent(new CustomEvent("references-drawn", { bubbles: true }));
}

export function edited(field) {
  redrawn(field);
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export function remove(tile) {
  const field = fieldOf(tile);
  cancels.get(tile.id)?.abort();
  if (tile.contains(document.activeElement)) {
    const neighbour = tile.nextElementSibling ?? tile.previousElementSibling;
    (neighbour?.querySelector("button") ?? field.querySelector("[data-choose]")).focus();
  }
  tile.remove();
  if (tile.matches("[data-pending]")) redrawn(field);
  else edited(field);
}

/** Holds a file's place while `request` fetches its tile. Resolves with what went wrong, if anything did. */
export async function add(field, title, request, asset = "") {
  const id = `pending-reference-${++pendingCount}`;
  const placeholder = field.querySelector("template").content.firstElementChild.cloneNode(true);
  Object.assign(placeholder, { id }).dataset.asset = asset;
  placeholder.querySelector(".truncate").textContent = placeholder.querySelector("progress").ariaLabel = title;
  placeholder.querySelector("button").ariaLabel = `Cancel ${title}`;
  if (field.dataset.most === "1") field.querySelectorAll("[data-pending]").forEach(remove);
  listOf(field).append(placeholder);
  redrawn(field);

  const cancel = new AbortController();
  cancels.set(id, cancel);
  const { references: name, media: kind, project } = field.dataset;
  const csrfmiddlewaretoken = field.closest("form").elements.csrfmiddlewaretoken.value;
  const bar = () => document.getElementById(id)?.querySelector("progress");
  try {
    const html = await request({ name, kind, project, csrfmiddlewaretoken }, cancel.signal, bar);
    // Looked up again, as the field may have been redrawn meanwhile.
    settle(document.getElementById(id), html, title);
  } catch (error) {
    if (cancel.signal.aborted) return;
    const place = document.getElementById(id);
    if (!place) return void toast(error.message, "error");
    complain(fieldOf(place), error.message);
    remove(place);
    return error.message;
  } finally {
    cancels.delete(id);
  }
}

const toast = (message, level) => htmx.trigger(document.body, "toast", { message, level });

function settle(placeholder, html, title) {
  if (!placeholder) return toast(`“${title}” is in the library, but the form no longer has a place for it.`, "warning");
  const field = fieldOf(placeholder);
  const tile = Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
  if (field.dataset.most === "1") {
    listOf(field).replaceChildren(tile);
  } else if (document.getElementById(tile.id)) {
    throw new Error(`“${title}” is already here.`);
  } else {
    placeholder.replaceWith(tile);
  }
  announce(`Added ${title}.`);
  reportLength(tile);
  edited(field);
}

/** Says how long a clip or a sound is. Where the server could not read that, the browser often can. */
export function reportLength(tile) {
  if (!tile.dataset.recording || measured.has(tile)) return;
  measured.add(tile);
  const report = (seconds) => {
    const field = fieldOf(document.getElementById(tile.id) ?? {});
    if (!field) return;
    if (!Number.isFinite(seconds)) return complain(field, `The length of “${tile.dataset.title}” could not be read. Check the duration.`);
    const detail = { seconds, name: field.dataset.references };
    field.dispatchEvent(new CustomEvent("reference-length", { bubbles: true, detail }));
  };
  if (tile.dataset.seconds) return report(Number(tile.dataset.seconds));
  const player = document.createElement("video");
  player.onloadedmetadata = player.onerror = () => report(player.duration);
  Object.assign(player, { preload: "metadata", src: tile.dataset.recording });
}
