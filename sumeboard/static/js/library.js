// The Library page: a filter applies as it is chosen, and new items wait behind a button while someone is at work.
import { focusedId, selected } from "./selection.js";

const filters = document.getElementById("filters");
const tiles = document.getElementById("tiles");

filters.addEventListener("change", ({ target }) => {
  if (!target.matches("select")) return;
  // A collection belongs to one project.
  if (target.name === "project") filters.elements.collection?.remove();
  sessionStorage.setItem("filter", target.id);
  filters.requestSubmit();
});
document.getElementById(sessionStorage.getItem("filter"))?.focus();
sessionStorage.removeItem("filter");

// An address worth sharing names only what was chosen.
filters.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

document.getElementById("live").addEventListener("htmx:configRequest", ({ detail }) => {
  const isAtWork = selected.size || focusedId() || tiles.getBoundingClientRect().top < 0;
  if (isAtWork && tiles.firstElementChild) detail.parameters.hold = tiles.firstElementChild.dataset.key;
});
