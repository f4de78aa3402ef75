// A clip plays under the pointer, and what the browser cannot draw gives way to the tile's stand-in.
const MEDIA = ".tile-frame > :is(img, video)";
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

// A clip with a poster still has that to show.
const giveWay = (media) => media.toggleAttribute("hidden", !media.poster);

addEventListener("error", ({ target }) => target.matches?.(MEDIA) && giveWay(target), true);
for (const media of document.querySelectorAll(MEDIA)) {
  if (media.error || (media.complete && media.currentSrc && !media.naturalWidth)) giveWay(media);
}

addEventListener("pointerover", ({ target, pointerType }) => {
  if (!target.matches(".tile-frame > video") || pointerType !== "mouse" || prefersStill.matches) return;
  // Leaving before it has loaded rejects the promise.
  target.play().catch(() => {});
  target.addEventListener("pointerleave", () => target.pause(), { once: true });
});
