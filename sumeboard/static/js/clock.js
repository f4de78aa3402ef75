// Keeps every <time data-clock> current, by the server's clock: a laptop's own may be minutes out.
let skew = Date.parse(document.body.dataset.now) - Date.now();

const two = (number) => String(number).padStart(2, "0");
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", year: "numeric" });
const stamp = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const exact = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

const styles = {
  elapsed(seconds) {
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
    return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
  },
  ago(seconds, moment) {
    if (seconds < 3) return "just now";
    if (seconds < 60) return `${seconds} s ago`;
    if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
    return seconds < 86400 ? `${Math.floor(seconds / 3600)} h ago` : day.format(moment);
  },
  stamp: (_, moment) => stamp.format(moment),
  exact: (_, moment) => exact.format(moment),
};

function tick() {
  for (const time of document.querySelectorAll("time[data-clock][datetime]")) {
    const moment = Date.parse(time.dateTime);
    const text = styles[time.dataset.clock](Math.max(0, Math.floor((Date.now() + skew - moment) / 1000)), moment);
    if (time.textContent !== text) time.textContent = text;
    time.title ||= stamp.format(moment);
  }
}

addEventListener("pulse", ({ detail }) => {
  const measured = Date.parse(detail.now) - Date.now();
  // Smaller differences are network delay, and would make the seconds stutter.
  if (Math.abs(measured - skew) > 1000) skew = measured;
  for (const [id, seconds] of Object.entries(detail.clocks)) {
    document.getElementById(id)?.setAttribute("datetime", new Date(seconds * 1000).toISOString());
  }
});
addEventListener("htmx:afterRequest", tick);
setInterval(tick, 1000);
tick();
