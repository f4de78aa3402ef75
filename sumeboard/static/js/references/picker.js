// The library dialog. A press adds or removes a file at once, so there is nothing to confirm and nothing to lose.
import { post } from "../transfer.js";
import { add, clearFaults, fieldOf, limitOf, remove, roomIn, tilesOf } from "./field.js";

const dialog = document.getElementById("dialog");
let fieldId;

function showChosen() {
  const picker = dialog.querySelector("[data-reference-picker]");
  const field = document.getElementById(fieldId);
  if (!picker || !field) return;
  const chosen = tilesOf(field).map(({ dataset }) => dataset.asset);
  for (const choice of picker.querySelectorAll("[data-pick]")) {
    const place = chosen.indexOf(choice.dataset.pick) + 1;
    choice.ariaPressed = place > 0;
    choice.firstElementChild.dataset.place = place;
  }
  const { label, most } = field.dataset;
  picker.querySelector("[role=status]").textContent = `${label}: ${chosen.length} ${most === "Infinity" ? "chosen" : `of ${most}`}`;
}

function say(message = "") {
  const alert = dialog.querySelector("[data-reference-picker] [role=alert]");
  if (alert) Object.assign(alert, { hidden: !message, textContent: message });
}

async function toggle(field, { pick: asset, title }) {
  say();
  clearFaults(field);
  const present = tilesOf(field).find(({ dataset }) => dataset.asset === asset);
  if (present) return remove(present);
  if (roomIn(field) < 1) return say(`${limitOf(field)} Remove one first.`);
  if (field.dataset.most === "1") dialog.close();
  const request = (values, signal) => post(field.dataset.pickUrl, { ...values, asset }, { about: title, signal });
  const fault = await add(field, title, request, asset);
  if (fault) say(fault);
}

addEventListener("click", ({ target }) => {
  if (target.closest("[data-browse]")) fieldId = fieldOf(target).id;
  const choice = target.closest("[data-reference-picker] [data-pick]");
  if (choice) toggle(document.getElementById(fieldId), choice.dataset);
});
addEventListener("references-drawn", showChosen);
dialog.addEventListener("htmx:afterSettle", showChosen);
