// Short messages: Django's, those in a `toast` event, and the reason why a request failed.
const LIFETIME_MS = 7000;
const toasts = document.getElementById("toasts");

function expire(toast) {
  if (!toast.matches(".error")) setTimeout(() => toast.remove(), LIFETIME_MS);
}

function show({ message, level }) {
  const toast = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  toast.classList.add(level);
  toast.querySelector("p").textContent = message;
  toasts.replaceChildren(toast);
  expire(toast);
}

function fail({ detail }, message) {
  if (detail.elt.matches("[data-background]")) return;
  // An open dialog would cover the toast.
  const inDialog = detail.elt.closest("dialog")?.querySelector("[role=alert]");
  if (inDialog) Object.assign(inDialog, { hidden: false, textContent: message });
  else show({ message, level: "error" });
}

toasts.querySelectorAll(".toast").forEach(expire);
toasts.addEventListener("click", ({ target }) => target.closest("button")?.parentElement.remove());
addEventListener("toast", ({ detail }) => show(detail));

addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  const inWords = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  fail(event, inWords ? xhr.responseText : `That did not work (error ${xhr.status}). Reload the page and try again.`);
});
for (const type of ["htmx:sendError", "htmx:timeout"]) {
  addEventListener(type, (event) => fail(event, "Sumeboard did not answer. Trying again is safe: nothing is charged twice."));
}
