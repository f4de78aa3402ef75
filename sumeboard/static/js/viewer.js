// Keys for the viewer and the comparison. Each presses the visible control that lists it in `data-press`.
import { isShortcut } from "./keys.js";

const clips = () => [...document.querySelectorAll(".viewer-stage :is(video, audio)")];

// A verdict must reach the server before the next key leaves the page.
const sending = new Set();
let leaving;

addEventListener("htmx:beforeSend", ({ detail: { requestConfig, xhr } }) => {
  if (requestConfig.verb !== "post") return;
  sending.add(xhr);
  xhr.addEventListener("loadend", () => {
    sending.delete(xhr);
    // Stay if it failed, so that the reason is seen.
    if (!xhr.status || xhr.status >= 400) leaving = undefined;
    if (leaving && !sending.size) location.assign(leaving);
  });
});
addEventListener("pageshow", () => (leaving = undefined));

addEventListener("click", (event) => {
  const link = event.target.closest("a[data-press]");
  if (!link || !sending.size) return;
  event.preventDefault();
  leaving = link.href;
});

// With a Korean or Russian layout, the key that has P on it types something else.
function nameOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return code.match(/^(?:Key|Digit)(.)$/) && /^(\p{L}|Process)$/u.test(key) ? code.at(-1).toLowerCase() : key;
}

function togglePlaying() {
  const playing = clips().some((clip) => !clip.paused);
  for (const clip of clips()) playing ? clip.pause() : clip.play();
}

// In the capture phase, to see a menu as open before Escape closes it.
addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape" && target.matches("input, textarea") && !event.isComposing) return target.blur();
  if (!isShortcut(event) || document.querySelector(".menu[open]")) return;
  if (key.startsWith("Arrow") && (event.shiftKey || target.matches("video, audio"))) return;
  if (key === " " && target === document.body && clips().length) {
    event.preventDefault();
    return togglePlaying();
  }
  const control = document.querySelector(`[data-press~="${CSS.escape(nameOf(event))}"]`);
  if (!control || (event.repeat && control.form)) return;
  event.preventDefault();
  if (control.matches("input, textarea")) control.focus();
  else control.click();
}, true);

addEventListener("done", ({ target }) => {
  if (!target.matches("[data-clears]")) return;
  target.reset();
  if (target.contains(document.activeElement)) document.activeElement.blur();
});

// To the filter or the item that this page was opened from.
const back = document.querySelector("[data-back]");
if (back && document.referrer.startsWith(back.href)) back.href = document.referrer;

document.querySelector("[data-play-together]")?.addEventListener("click", () => {
  for (const clip of clips()) {
    clip.currentTime = 0;
    clip.play();
  }
});
