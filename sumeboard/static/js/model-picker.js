// The list of models, searched and chosen from without leaving the search box. It sets the composer's own fields.
const picker = document.getElementById("model-picker");
const search = picker.querySelector("[role=combobox]");
const form = document.getElementById("composer");
let isAdding = false;

const options = () => [...picker.querySelectorAll("[role=option]")];
const shown = () => options().filter((option) => !option.hidden);
const active = () => picker.querySelector("[aria-selected=true]");
// "Lip sync", "lipsync" and "lip-sync" are one task.
const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}.\s]/gu, "");

function activate(option) {
  for (const each of options()) each.ariaSelected = String(each === option);
  search.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

function filter() {
  const chosen = new FormData(form);
  const taken = [chosen.get("model"), ...chosen.getAll("also")];
  const terms = plain(search.value).split(/\s+/);
  const matches = ({ model, kind, words }) =>
    terms.every((term) => plain(words).includes(term)) && (!isAdding || (kind === chosen.get("kind") && !taken.includes(model)));
  for (const option of options()) option.hidden = !matches(option.dataset);
  picker.querySelector("[role=status]").textContent = shown().length ? "" : "No model matches.";
  // Several words typed in order, such as "image to video", are one task rather than three.
  activate(shown().find(({ dataset }) => plain(dataset.words).includes(terms.join(""))) ?? shown()[0]);
}

function choose({ dataset: { model } }) {
  picker.close();
  let field = form.elements.model;
  if (isAdding) {
    field = Object.assign(document.createElement("input"), { type: "hidden", name: "also" });
    document.getElementById("composer-others").append(field);
  }
  field.value = model;
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

form.addEventListener("click", ({ target }) => {
  const opener = target.closest("#choose-model, #add-model");
  if (!opener) return;
  isAdding = opener.id === "add-model";
  picker.querySelector("h1").textContent = isAdding ? "Add a model" : "Choose a model";
  search.value = "";
  picker.showModal();
  filter();
});

search.addEventListener("input", filter);
search.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step || event.key === "Enter") || !active()) return;
  event.preventDefault();
  if (step) activate(shown().at((shown().indexOf(active()) + step) % shown().length));
  else choose(active());
});
picker.addEventListener("click", ({ target }) => {
  const option = target.closest("[role=option]");
  if (option) choose(option);
});

// Generating changes which models are recent, and a new site's catalogue arrives after its first page.
let isStale = false;
form.addEventListener("done", () => (isStale = true));
form.addEventListener("htmx:configRequest", ({ target, detail }) => {
  if (target !== form && (isStale || !options().length)) detail.parameters.relist = "yes";
});
picker.addEventListener("htmx:oobAfterSwap", () => {
  isStale = false;
  if (picker.open) filter();
});
