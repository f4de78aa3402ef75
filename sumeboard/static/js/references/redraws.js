// An answer draws a field as it was when its request left. This puts back what has been added, moved or removed since.
import { edited, editedAt, fields, listOf, markBusy, reportLength, tilesOf } from "./field.js";

const sentAt = new WeakMap();
const kept = new WeakMap();
const ids = (tiles) => tiles.map(({ id }) => id).join(" ");

addEventListener("htmx:beforeSend", ({ detail }) => sentAt.set(detail.xhr, performance.now()));

addEventListener("htmx:beforeSwap", ({ detail: { xhr } }) => {
  const ahead = fields().filter((field) => editedAt.get(field.id) > sentAt.get(xhr) || field.querySelector("[data-pending]"));
  // Copies, because a morph changes the originals.
  kept.set(xhr, ahead.map((field) => [field.id, tilesOf(field).map((tile) => tile.cloneNode(true))]));
});

addEventListener("htmx:afterSettle", ({ detail: { xhr } }) => {
  for (const [id, tiles] of kept.get(xhr) ?? []) {
    const field = document.getElementById(id);
    if (!field || ids(tilesOf(field)) === ids(tiles)) continue;
    const settled = (list) => ids(list.filter((tile) => !tile.matches("[data-pending]")));
    const differs = settled(tilesOf(field)) !== settled(tiles);
    listOf(field).replaceChildren(...tiles);
    if (differs) edited(field);
  }
  kept.delete(xhr);
  for (const form of document.querySelectorAll("form[aria-busy]")) markBusy(form);
  welcome();
});

function welcome() {
  for (const field of fields()) {
    markBusy(field);
    tilesOf(field).forEach(reportLength);
  }
}

addEventListener("DOMContentLoaded", welcome);
