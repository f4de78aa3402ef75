// Reordering by keyboard, and by pointer events, since a finger cannot use the browser's own drag and drop.
import { announce, clearFaults, edited, fieldOf, remove } from "./field.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const DRAG_AFTER_PX = 4;

const siblingsOf = (tile) => [...tile.parentElement.children];
const placeOf = (tile) => siblingsOf(tile).indexOf(tile);

/** Moves the others around it, because moving an element costs it the focus and the pointer. */
function move(tile, place) {
  const from = placeOf(tile);
  if (place > from) tile.before(...siblingsOf(tile).slice(from + 1, place + 1));
  else tile.after(...siblingsOf(tile).slice(place, from));
}

function moved(tile) {
  announce(`${tile.dataset.title} is now ${placeOf(tile) + 1} of ${siblingsOf(tile).length}.`);
  edited(fieldOf(tile));
}

addEventListener("keydown", (event) => {
  if (!event.target.matches(".reference > button.reference-face") || event.altKey || event.metaKey) return;
  const tile = event.target.parentElement;
  if (["Delete", "Backspace"].includes(event.key) && !event.repeat) {
    clearFaults(fieldOf(tile));
    remove(tile);
  }
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  const place = placeOf(tile) + STEPS[event.key];
  if (!siblingsOf(tile)[place]) return;
  move(tile, place);
  moved(tile);
});

addEventListener("pointerdown", (down) => {
  const tile = down.target.closest(".reference:not(:only-child) > button.reference-face")?.parentElement;
  if (!tile || down.button) return;
  const from = placeOf(tile);
  const grabbed = tile.getBoundingClientRect();
  const drag = new AbortController();

  addEventListener("pointermove", ({ x, y }) => {
    if (!tile.isConnected || (!tile.matches("[data-dragged]") && Math.hypot(x - down.x, y - down.y) < DRAG_AFTER_PX)) return;
    tile.toggleAttribute("data-dragged", true);
    const under = document.elementsFromPoint(x, y).find((other) => other !== tile && other.parentElement === tile.parentElement);
    if (under) move(tile, placeOf(under));
    tile.style.translate = "";
    const home = tile.getBoundingClientRect();
    tile.style.translate = `${x - down.x + grabbed.x - home.x}px ${y - down.y + grabbed.y - home.y}px`;
  }, { signal: drag.signal });

  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      drag.abort();
      tile.style.translate = "";
      tile.removeAttribute("data-dragged");
      if (tile.isConnected && placeOf(tile) !== from) moved(tile);
    }, { signal: drag.signal });
  }
});
