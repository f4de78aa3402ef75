// The page's half of sumeboard/web/live.py: one request at a time keeps every region current.
const HIDDEN_SECONDS = 30;
const RETRY_SECONDS = 2;
const FAILURES_BEFORE_BANNER = 2;

const poller = document.getElementById("live");
let timer;
let againIn = 1;
let failures = 0;

const refresh = () => htmx.trigger(document.body, "refresh");

function schedule() {
  clearTimeout(timer);
  timer = setTimeout(refresh, 1000 * (document.hidden ? HIDDEN_SECONDS : failures ? RETRY_SECONDS : againIn));
}

poller.addEventListener("htmx:configRequest", ({ detail }) => {
  for (const region of document.querySelectorAll("[data-region]")) {
    detail.parameters[region.id] = [...region.children].map(({ dataset }) => `${dataset.key}.${dataset.version}`).join(" ");
  }
});

poller.addEventListener("pulse", ({ detail }) => (againIn = detail.again_in));

poller.addEventListener("htmx:afterRequest", ({ detail }) => {
  // The page's subject has gone, or is no longer this person's to see.
  if (detail.xhr.status === 404) return location.reload();
  failures = detail.xhr.status && detail.xhr.status < 400 ? 0 : failures + 1;
  document.getElementById("offline").hidden = failures < FAILURES_BEFORE_BANNER;
  schedule();
});

addEventListener("done", refresh);
addEventListener("online", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
// Until the page's other scripts have arrived, htmx is not listening, and a refresh would be lost for good.
addEventListener("DOMContentLoaded", schedule);
