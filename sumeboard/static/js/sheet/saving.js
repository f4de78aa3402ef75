// Saves a draft as it is edited, one request at a time, and keeps the paying buttons off while the price is stale.
const DEBOUNCE_MS = 350;

const form = document.getElementById("recipe");
// Only cells that were typed in are sent, so this page cannot undo what another has fixed.
const typedCells = new Set();
// Buttons such as “Leave out” that were pressed since the last save.
let pressed = [];
let timer;
let isUnsaved = false;
let isSaving = false;
let wasRefused = false;
let uploads = 0;

function showBusy() {
  const isBusy = isUnsaved || isSaving || uploads > 0;
  const checkout = document.getElementById("checkout");
  checkout.ariaBusy = isBusy ? "true" : null;
  checkout.querySelector("fieldset").disabled = isBusy || wasRefused;
}

function save(delay = 0) {
  isUnsaved = true;
  showBusy();
  clearTimeout(timer);
  timer = setTimeout(() => isSaving || htmx.trigger(form, "save"), delay);
}

export async function whileUploading(work) {
  uploads++;
  showBusy();
  await work;
  uploads--;
  save();
}

addEventListener("input", ({ target }) => {
  if (target.form !== form || target.type === "file") return;
  if (target.matches("[data-cell]")) typedCells.add(target.name);
  save(target.matches("textarea, [type=text], [type=number]") ? DEBOUNCE_MS : 0);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter?.name) pressed.push([event.submitter.name, event.submitter.value]);
  save();
});

form.addEventListener("htmx:configRequest", ({ target, detail }) => {
  if (target !== form) return;
  for (const { name } of document.querySelectorAll("[data-cell]")) {
    if (!typedCells.has(name)) detail.formData.delete(name);
  }
  for (const [name, value] of pressed) detail.formData.append(name, value);
  [isUnsaved, isSaving, pressed] = [false, true, []];
});

// This answer is about the form as it was, and would undo what has been chosen since.
form.addEventListener("htmx:beforeOnLoad", (event) => event.target === form && isUnsaved && event.preventDefault());

form.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target !== form) return;
  [isSaving, wasRefused] = [false, !detail.successful];
  for (const fold of document.querySelectorAll("details:has([aria-invalid], .errorlist)")) fold.open = true;
  if (isUnsaved) save();
  else showBusy();
});

for (const type of ["htmx:sendError", "htmx:timeout"]) {
  form.addEventListener(type, () => setTimeout(save, 2000));
}

// The price may have changed since it was shown.
addEventListener("htmx:responseError", ({ target }) => target.closest("#checkout") && save());
addEventListener("beforeunload", (event) => (isUnsaved || isSaving || wasRefused) && event.preventDefault());
