// The composer: its price, its shortcuts, and a prompt that outlives reloads, paging and a new sign-in.
import { isShortcut } from "./keys.js";

const DEBOUNCE_MS = 250;
const ASK_AGAIN_MS = 2000;

const form = document.getElementById("composer");
const price = document.getElementById("price");
const { prompt, style } = form.elements;
const byId = (id) => document.getElementById(id);

// The prompt

const draft = `prompt-of-${form.dataset.user}`;

function keepWords() {
  sessionStorage.setItem(draft, prompt.value);
  const [words, manner] = [prompt.value.trim(), style.value.trim()];
  byId("final-prompt").hidden = !(words && manner);
  form.querySelector(".final-words").textContent = `${words}\n\n${manner}`;
}

if (!form.matches("[data-own-prompt]")) prompt.value = sessionStorage.getItem(draft) ?? prompt.value;
keepWords();
form.addEventListener("input", keepWords);

// Otherwise a reload would undo the edits made since.
const address = new URL(location);
if (address.searchParams.has("from")) prompt.focus();
for (const name of ["from", "as", "reuse", "preset"]) address.searchParams.delete(name);
history.replaceState(null, "", address);

addEventListener("click", ({ target }) => {
  if (!target.matches("[data-example]")) return;
  prompt.value = target.textContent;
  prompt.focus();
  keepWords();
});

// The price

let timer;

function reprice(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => htmx.trigger(price, "reprice"), delay);
}

function edited({ target }) {
  byId("question")?.remove();
  if (target === prompt || target.type === "file") return;
  // A refusal, such as a budget's, was about the settings as they were.
  byId("composer-errors").replaceChildren();
  if (target !== style) price.ariaBusy = "true";
  // An answer already on its way is about the form as it was.
  htmx.trigger(price, "htmx:abort");
  reprice(DEBOUNCE_MS);
}

// Leaving a typed field also counts as a change, but must not withdraw the question that the same click raises.
const isTyped = (field) => field.matches("textarea, [type=text], [type=number]");
form.addEventListener("input", (event) => isTyped(event.target) && edited(event));
form.addEventListener("change", (event) => isTyped(event.target) || edited(event));

price.addEventListener("htmx:afterRequest", ({ detail: { xhr, successful } }) => {
  if (successful) price.ariaBusy = null;
  else if (xhr.status) price.textContent = "No price just now";
  if (price.querySelector("[data-coming]") || xhr.status >= 500) reprice(ASK_AGAIN_MS);
});
price.addEventListener("htmx:sendError", () => reprice(ASK_AGAIN_MS));

// Sume must be told how long a source is. What someone typed stands until they change the file.
const replaced = new Set();
form.addEventListener("references-drawn", ({ target }) => replaced.add(target.dataset.references));
form.addEventListener("reference-length", ({ detail: { seconds, name } }) => {
  const length = form.querySelector("[data-source-length]");
  const source = byId("references-input.audio_url") ? "input.audio_url" : "input.video_url";
  if (!length || name !== source || (length.value && !replaced.has(name))) return;
  length.value = Math.ceil(seconds);
  length.dispatchEvent(new Event("input", { bubbles: true }));
});

// Generating

form.addEventListener("htmx:beforeSend", ({ target }) => {
  if (target !== form) return;
  for (const error of form.querySelectorAll(".errorlist, .notice.error, .references-faults > *")) error.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
});
form.addEventListener("done", () => byId("question")?.remove());
form.addEventListener("htmx:afterRequest", ({ target }) => {
  if (target !== form) return;
  (byId("question") ?? form.querySelector("[aria-invalid]"))?.focus();
  form.querySelector(".errorlist")?.scrollIntoView({ block: "center" });
  reprice(0);
});

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.contains(event.target)) {
    event.preventDefault();
    if (!event.repeat) form.requestSubmit(byId("generate"));
  }
  const act = {
    n: () => prompt.focus(),
    m: () => byId(event.shiftKey ? "add-model" : "choose-model")?.click(),
    s: () => byId("presets").click(),
  }[event.key?.toLowerCase()];
  if (!act || !isShortcut(event)) return;
  event.preventDefault();
  act();
});
