// Moving among tiles and selecting them. A selection outlives refreshes, paging and a visit to the viewer.
import "./tiles.js";

const tiles = () => [...document.querySelectorAll(".tile[data-asset]")].filter((tile) => tile.offsetParent);
const tileOf = (element) => element.closest?.(".tile[data-asset]");
const idOf = (tile) => tile.dataset.asset;
const focus = (tile) => tile.querySelector(".tile-link").focus();

// Another filter starts another selection, so that a key never acts on items that cannot be paged to. Unlike the
// page's address, the one that it refreshes from also names the switcher's project.
const filter = new URL(document.getElementById("live").getAttribute("hx-get"), location);
filter.searchParams.delete("from");
filter.searchParams.sort();
const place = filter.pathname + filter.search;
const kept = JSON.parse(sessionStorage.getItem("selection"));

export const selected = new Set(kept?.place === place ? kept.ids : []);
export const focusedId = () => tileOf(document.activeElement)?.dataset.asset;

let anchor; // The id where a range starts.
let range = []; // What the range has added, which it gives back when it shrinks.
let shown = [];
let lastFocused;

export function select(ids, on = true) {
  for (const id of [...ids]) on ? selected.add(id) : selected.delete(id);
  sessionStorage.setItem("selection", JSON.stringify({ place, ids: [...selected] }));
  for (const tile of tiles()) tile.querySelector("input").checked = selected.has(idOf(tile));
  dispatchEvent(new Event("selected"));
}

export const selectAll = () => select(tiles().map(idOf));

/** Single keys rest while someone is typing, or a dialog or menu has the keyboard. */
export const isShortcut = ({ target, isComposing, altKey }) =>
  !isComposing && !altKey && !target.closest("input:not([type=checkbox]), textarea, select, .menu[open], dialog:not(:has(.tile))");

function startRangeAt(tile) {
  anchor = idOf(tile);
  range = [];
}

function toggle(tile) {
  startRangeAt(tile);
  select([idOf(tile)], !selected.has(idOf(tile)));
}

function extendTo(tile) {
  const ids = tiles().map(idOf);
  if (!ids.includes(anchor)) startRangeAt(tile);
  const [first, last] = [ids.indexOf(anchor), ids.indexOf(idOf(tile))].sort((a, b) => a - b);
  for (const id of range) selected.delete(id);
  range = ids.slice(first, last + 1).filter((id) => !selected.has(id));
  select(range);
}

function neighbour(tile, key) {
  const all = tiles();
  const down = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!down) {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key];
    return all[Math.max(0, Math.min(all.indexOf(tile) + step, all.length - 1))];
  }
  // By position, as a contact sheet has holes: the nearest row first, then the nearest tile in it.
  const from = tile.getBoundingClientRect();
  const distance = (other) => {
    const { top, left } = other.getBoundingClientRect();
    const rise = down * (top - from.top);
    return rise > 1 ? rise * 1e4 + Math.abs(left - from.left) : Infinity;
  };
  return all.reduce((best, other) => (distance(other) < distance(best) ? other : best), tile);
}

addEventListener("click", (event) => {
  const tile = tileOf(event.target);
  // A click on the label comes again as one on its box.
  if (!tile || event.target.matches("label")) return;
  const onBox = event.target.matches("input");
  if (!onBox && (event.ctrlKey || event.metaKey || !event.shiftKey)) return;
  if (!onBox) event.preventDefault();
  event.shiftKey ? extendTo(tile) : toggle(tile);
  focus(tile);
});

function onKey(event) {
  const { key, target } = event;
  const tile = tileOf(target);
  if (event.ctrlKey || event.metaKey) {
    if (event.code !== "KeyA") return;
    selectAll();
  } else if (key === "Escape" && selected.size) {
    select(selected, false);
  } else if (tile && key === " " && !target.matches("input")) {
    toggle(tile);
  } else if (tile && /^(Arrow|Home$|End$)/.test(key)) {
    const next = neighbour(tile, key);
    if (event.shiftKey && !(anchor && selected.has(idOf(tile)))) startRangeAt(tile);
    event.shiftKey ? extendTo(next) : startRangeAt(next);
    focus(next);
  } else if (key.startsWith("Arrow") && tiles().length) {
    focus(tiles().find((each) => each.getBoundingClientRect().top > 0) ?? tiles().at(-1));
  } else return;
  event.preventDefault();
}
// Capturing, to see a menu still open on the Escape that closes it.
addEventListener("keydown", (event) => isShortcut(event) && onKey(event), true);
addEventListener("focusin", () => (lastFocused = focusedId()));

// A tile that has left the page leaves the selection, and hands the focus to the next.
function catchUp() {
  const now = new Map(tiles().map((tile) => [idOf(tile), tile]));
  if (lastFocused && !now.has(lastFocused) && document.activeElement === document.body) {
    const heir = shown.slice(shown.indexOf(lastFocused)).find((id) => now.has(id));
    if (now.size) focus(now.get(heir) ?? [...now.values()].at(-1));
  }
  select(shown.filter((id) => !now.has(id)), false);
  shown = [...now.keys()];
}
addEventListener("htmx:afterSettle", catchUp);
addEventListener("pageshow", catchUp);
catchUp();
