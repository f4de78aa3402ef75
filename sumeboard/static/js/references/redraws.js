// An answer draws a field as it was when its request left. This puts back what has happened since, and what was said.
import { edited, editedAt, faultsOf, fields, listOf, markBusy, reportLength, tilesOf } from "./field.js";

const sentAt = new WeakMap();
const kept = new WeakMap();

const ids = (tiles) => tiles.map(({ id }) => id).join(" ");
const value = (tiles) => ids(tiles.filter((tile) => !tile.matches("[data-pending]")));
// Copies, because a morph changes the originals.
const copies = (parent) => [...parent.cloneNode(true).children];

function snapshot(field, since) {
  const isAhead = editedAt.get(field.id) > since || field.querySelector("[data-pending]");
  return { id: field.id, tiles: isAhead && copies(listOf(field)), faults: copies(faultsOf(field)) };
}

function restore({ id, tiles, faults }) {
  const field = document.getElementById(id);
  if (!field) return;
  if (!faultsOf(field).hasChildNodes()) faultsOf(field).append(...faults);
  if (!tiles || ids(tilesOf(field)) === ids(tiles)) return;
  const differs = value(tilesOf(field)) !== value(tiles);
  listOf(field).replaceChildren(...tiles);
  if (differs) edited(field);
}

function welcome() {
  for (const element of [...fields(), ...document.querySelectorAll("form[aria-busy]")]) markBusy(element);
  fields().flatMap(tilesOf).forEach(reportLength);
}

addEventListener("htmx:beforeSend", ({ detail }) => sentAt.set(detail.xhr, performance.now()));
addEventListener("htmx:beforeSwap", ({ detail: { xhr } }) => {
  kept.set(xhr, fields().map((field) => snapshot(field, sentAt.get(xhr))));
});
addEventListener("htmx:afterSettle", ({ detail: { xhr } }) => {
  const snapshots = kept.get(xhr) ?? [];
  kept.delete(xhr);
  snapshots.forEach(restore);
  welcome();
});
addEventListener("DOMContentLoaded", welcome);
