// The selection bar. Its buttons, and the keys that they name, act on the selection, or else on the focused tile.
import { focusedId, isShortcut, select, selectAll, selected } from "./selection.js";

const bar = document.getElementById("selection");
let tileLink; // Where the keyboard returns to from the bar.

function show() {
  bar.toggleAttribute("data-active", selected.size > 0);
  document.getElementById("selection-count").textContent = selected.size ? `${selected.size} selected` : "";
  for (const button of bar.querySelectorAll("[data-least]")) {
    button.disabled = selected.size < button.dataset.least || selected.size > button.dataset.most;
  }
}

function closeMenu() {
  const menu = bar.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  tileLink?.focus();
}

function act(button) {
  const ids = selected.size ? [...selected] : [focusedId()].filter(Boolean);
  if (!ids.length || button.disabled) return;
  if (button.matches("summary")) {
    select(ids);
    button.click();
  } else if (button.formMethod === "get") {
    location.assign(`${button.formAction}?${new URLSearchParams(ids.map((id) => ["asset", id]))}`);
  } else {
    const values = { ...Object.fromEntries(new FormData(bar, button)), asset: ids };
    // One sender queues the requests, so that quick keys arrive in order, each with its own items.
    htmx.ajax("post", button.getAttribute("formaction"), { source: "#selection-sender", values });
    if ("removes" in button.dataset) select(ids, false);
  }
}

// The letter on the key, or on a Korean or Russian layout the one in its place.
function keyName({ key, code }) {
  if (key === "Backspace" || key === "Delete") return "Delete";
  return /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
}

addEventListener("keydown", (event) => {
  if (!isShortcut(event) || event.ctrlKey || event.metaKey || event.repeat) return;
  const button = [...bar.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === keyName(event),
  );
  if (!button) return;
  event.preventDefault();
  act(button);
});

// The boxes on this page are only part of the selection.
bar.addEventListener("formdata", ({ formData }) => {
  formData.delete("asset");
  for (const id of selected) formData.append("asset", id);
});
bar.addEventListener("submit", (event) => {
  if ("downloads" in event.submitter.dataset) return;
  event.preventDefault();
  act(event.submitter);
});
bar.addEventListener("click", (event) => {
  const { target } = event;
  if (target.dataset.select === "all") selectAll();
  if (target.dataset.select === "none") select(selected, false);
  if (target.closest("summary")) {
    // Opened here and not by the browser, so that the next letter typed already lands in the field.
    const menu = target.closest("details");
    event.preventDefault();
    menu.open = !menu.open;
    menu.querySelector("input").select();
  }
});
bar.addEventListener("done", closeMenu);

addEventListener("focusin", ({ target }) => target.matches(".tile-link") && (tileLink = target));
addEventListener("selected", () => {
  if (!selected.size && bar.contains(document.activeElement)) tileLink?.focus({ preventScroll: true });
  show();
});
show();
