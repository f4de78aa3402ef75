// Reordering by keyboard, and by pointer events, since a finger cannot use the browser's own drag and drop.
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const DRAG_AFTER_PX = 4;

export const siblingsOf = (item) => [...item.parentElement.children];
export const placeOf = (item) => siblingsOf(item).indexOf(item);

/** Moves the others around it, because moving an element costs it the focus and the pointer. */
function move(item, place) {
  const from = placeOf(item);
  if (place > from) item.before(...siblingsOf(item).slice(from + 1, place + 1));
  else item.after(...siblingsOf(item).slice(place, from));
}

function drag(down, item, moved) {
  const from = placeOf(item);
  const grabbed = item.getBoundingClientRect();
  const dragging = new AbortController();

  addEventListener("pointermove", ({ x, y }) => {
    if (!item.isConnected || (!item.matches("[data-dragged]") && Math.hypot(x - down.x, y - down.y) < DRAG_AFTER_PX)) return;
    item.toggleAttribute("data-dragged", true);
    const under = document.elementsFromPoint(x, y).find((other) => other !== item && other.parentElement === item.parentElement);
    if (under) move(item, placeOf(under));
    item.style.translate = "";
    const home = item.getBoundingClientRect();
    item.style.translate = `${x - down.x + grabbed.x - home.x}px ${y - down.y + grabbed.y - home.y}px`;
  }, { signal: dragging.signal });

  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      dragging.abort();
      item.style.translate = "";
      item.removeAttribute("data-dragged");
      if (item.isConnected && placeOf(item) !== from) moved(item);
    }, { signal: dragging.signal });
  }
}

/** Lets each of `items` be moved among its siblings by its `handle`. Both are selectors. */
export function reorderable({ items, handle, moved }) {
  const itemOf = ({ target }) => target.closest(handle)?.closest(`${items}:not(:only-child)`);

  addEventListener("keydown", (event) => {
    const item = itemOf(event);
    if (!item || !(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const place = placeOf(item) + STEPS[event.key];
    if (!siblingsOf(item)[place]) return;
    move(item, place);
    moved(item);
  });

  addEventListener("pointerdown", (down) => itemOf(down) && !down.button && drag(down, itemOf(down), moved));
}
