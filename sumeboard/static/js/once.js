// Makes one press of a paying button one job, and the next deliberate press another.
//
// Such a form has an <input data-once>, which the server makes part of the job's idempotency key. It stays the same
// until the page knows that the press arrived, so pressing again after a lost answer repeats it harmlessly.

// Longer than a double click, which can outlast a fast answer.
const REST_MS = 700;

const keys = () => document.querySelectorAll("input[data-once]");

function renew(key) {
  // crypto.randomUUID needs HTTPS, which an office network may not have.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  key.value = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function arrived(key) {
  renew(key);
  const { form } = key;
  form.toggleAttribute("data-resting", true);
  setTimeout(() => form.toggleAttribute("data-resting", false), REST_MS);
}

function refuse(event) {
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("submit", (event) => event.target.matches("[data-resting], .htmx-request") && refuse(event), true);
addEventListener("click", (event) => event.detail > 1 && event.target.closest("form:has([data-once]) button") && refuse(event), true);

addEventListener("done", ({ target }) => target.querySelectorAll("input[data-once]").forEach(arrived));

// The answer was lost, but a refresh has brought the job that it made.
addEventListener("htmx:afterRequest", () => {
  for (const key of keys()) {
    if (document.querySelector(`[data-made-by^="${CSS.escape(key.value)}"]`)) arrived(key);
  }
});

// Back may bring a page whose key has been used.
addEventListener("pageshow", () => keys().forEach(renew));
