// The client's page. Whatever fails, what they have typed stays where it is.
const NO_ANSWER = "That was not saved. Check your connection and try again.";

const clipOf = (element) => element.closest(".result")?.querySelector("video, audio");
const boxes = [...document.querySelectorAll(".answer textarea")];
const storedAs = (box) => box.form.getAttribute("hx-post");

function say(form, message) {
  const alert = form.closest(".answer, .guest-bar").querySelector("[role=alert]");
  Object.assign(alert, { hidden: !message, textContent: message });
}

function showMoment(clip) {
  const tenths = Math.floor(clip.currentTime * 10);
  const time = `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  const note = clip.closest(".result").querySelector("[data-moment]");
  if (note) note.textContent = `Commenting at ${time}`;
}

// A phone may drop the page while its owner looks at another app.
function keep(box) {
  if (box.value) sessionStorage.setItem(storedAs(box), box.value);
  else sessionStorage.removeItem(storedAs(box));
}

for (const box of boxes) {
  let sent;
  box.value ||= sessionStorage.getItem(storedAs(box)) ?? "";
  box.addEventListener("input", () => keep(box));
  // The comment is about this frame, however long it takes to write.
  box.addEventListener("focus", () => clipOf(box)?.pause());
  box.form.addEventListener("htmx:configRequest", ({ detail }) => {
    sent = box.value;
    if (clipOf(box)) detail.parameters.seconds = clipOf(box).currentTime;
  });
  box.form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.successful) return;
    if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
    keep(box);
    if (detail.requestConfig.parameters.answer !== "changes" || sent.trim()) return;
    box.placeholder = "What should change?";
    box.focus();
  });
}

for (const clip of document.querySelectorAll("video, audio")) {
  showMoment(clip);
  clip.addEventListener("timeupdate", () => showMoment(clip));
}

addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, successful } }) => {
  const inWords = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  say(elt, successful ? "" : inWords ? xhr.responseText : NO_ANSWER);
});

// Finishing over a comment that was never sent would lose it without a word.
document.getElementById("finish")?.addEventListener("htmx:beforeRequest", (event) => {
  const unsent = boxes.find((box) => box.value.trim());
  if (!unsent) return;
  event.preventDefault();
  say(unsent.form, "Send or clear this comment, then finish.");
  unsent.focus();
});

const thanks = document.getElementById("thanks");
thanks?.addEventListener("htmx:afterSwap", () => thanks.showModal());
thanks?.addEventListener("click", (event) => {
  if (!event.target.closest("[data-close]")) return;
  event.preventDefault();
  thanks.close();
});
