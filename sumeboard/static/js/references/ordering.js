// Moving and removing references.
import { placeOf, reorderable, siblingsOf } from "../reorder.js";
import { announce, clearFaults, edited, fieldOf, remove } from "./field.js";

const FACE = ".reference > button.reference-face";

reorderable({
  items: ".reference",
  handle: FACE,
  moved(tile) {
    announce(`${tile.dataset.title} is now ${placeOf(tile) + 1} of ${siblingsOf(tile).length}.`);
    edited(fieldOf(tile));
  },
});

addEventListener("keydown", ({ target, key, repeat, altKey, metaKey }) => {
  if (!target.matches(FACE) || !["Delete", "Backspace"].includes(key) || repeat || altKey || metaKey) return;
  clearFaults(fieldOf(target));
  remove(target.parentElement);
});
