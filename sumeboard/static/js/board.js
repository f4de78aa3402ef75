// While someone has scrolled down the board or is watching a clip, new jobs wait behind a button instead of moving it.
const jobs = document.getElementById("jobs");
const poller = document.getElementById("live");
let showNewest = false;

const isScrolled = () => jobs.getBoundingClientRect().top < 0;
const isWatching = () => [...jobs.querySelectorAll("video")].some((video) => !video.paused);

function goToNewest() {
  showNewest = true;
  if (isScrolled()) jobs.closest(".board").scrollIntoView();
}

poller.addEventListener("htmx:configRequest", ({ detail }) => {
  const first = jobs.firstElementChild;
  if (first && !showNewest && (isScrolled() || isWatching())) detail.parameters.hold = first.dataset.key;
  showNewest = false;
});

addEventListener("done", ({ target }) => target.querySelector("[data-once]") && goToNewest(), true);

document.getElementById("newer").addEventListener("click", (event) => {
  event.preventDefault();
  goToNewest();
  htmx.trigger(document.body, "refresh");
});
