// A scene's page: arrow keys step through the scenes, and text that has not been saved is not left behind unasked.
import { isShortcut } from "./keys.js";

const LINKS = { ArrowLeft: "[rel=prev]", ArrowRight: "[rel=next]" };
const form = document.getElementById("scene-form");

addEventListener("keydown", (event) => {
  const isFree = isShortcut(event) && !event.target.matches("video, [type=radio]");
  if (isFree && event.key in LINKS) document.querySelector(LINKS[event.key])?.click();
});

// What another take would be, and whether one can be made, depends on how the scene stands.
addEventListener("htmx:oobAfterSwap", ({ detail }) => detail.target.closest("#stage") && htmx.trigger(document.body, "scene-changed"));

if (form) {
  const text = () => JSON.stringify(["caption", "seconds", "prompt", "motion"].map((name) => form.elements[name].value));
  let saved = text();
  let sent;
  form.addEventListener("submit", () => (sent = text()));
  form.addEventListener("done", () => (saved = sent));
  addEventListener("beforeunload", (event) => text() === saved || event.preventDefault());
}
