// A client's comments, on their page and on the team's.

// A comment's time moves its clip there. Where the clip is not on the page, the link opens it at that time.
addEventListener("click", (event) => {
  const time = event.target.closest("[data-seeks]");
  const clip = time && document.getElementById(time.dataset.seeks);
  if (!clip) return;
  event.preventDefault();
  clip.pause();
  clip.preload = "auto";
  clip.currentTime = Number(time.hash.replace("#t=", ""));
  clip.scrollIntoView({ block: "nearest" });
});

addEventListener("done", ({ target }) => {
  if (!target.matches(".feedback form")) return;
  target.reset();
  target.parentElement.toggleAttribute("open", false);
});
