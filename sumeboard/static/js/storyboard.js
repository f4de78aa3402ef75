// The board. A scene moves here at once and is then saved; each refresh puts the scenes in the order that is stored.
import { placeOf, reorderable } from "./reorder.js";

const scenes = document.getElementById("scenes");
const poller = document.getElementById("live");
const about = (piece) => piece.querySelector(".scene").dataset;

let saving = Promise.resolve();
let unsaved = 0;
// Whether the refresh under way was asked for after the last move was saved.
let isFresh = false;

function save(piece) {
  const values = { number: placeOf(piece) + 1, csrfmiddlewaretoken: piece.querySelector("[name=csrfmiddlewaretoken]").value };
  const send = () => htmx.ajax("POST", about(piece).change, { source: scenes, swap: "none", values });
  unsaved++;
  isFresh = false;
  // A failure has its toast already, and the next refresh moves the scene back.
  saving = saving.then(send).catch(() => {}).then(() => unsaved--);
}

function sort() {
  const stored = [...scenes.children].sort((one, other) => about(one).number - about(other).number);
  if (stored.every((piece, place) => piece === scenes.children[place])) return;
  const focused = document.activeElement;
  scenes.append(...stored);
  focused.focus({ preventScroll: true });
}

reorderable({ items: "#scenes > *", handle: ".scene-grip", moved: save });
poller.addEventListener("htmx:beforeSend", () => (isFresh = !unsaved));
poller.addEventListener("htmx:afterRequest", () => isFresh && !scenes.querySelector("[data-dragged], .scene-grip:active") && sort());

addEventListener("done", ({ target }) => {
  if (!target.matches("#add-scenes, .scene-move")) return;
  target.reset();
  const menu = target.closest(".menu");
  menu?.removeAttribute("open");
  menu?.querySelector("summary").focus();
});
