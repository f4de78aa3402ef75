// While someone is away from the page, its title says when their work finishes. So does a notification, if they ask.
const EVERY_MS = 5000;
const WANTED = "notify";

const address = document.getElementById("live").dataset.unfinished;
const button = document.getElementById("notify");
const { title } = document;
// Null while the person is here.
let absence = null;

const mayNotify = () => localStorage.getItem(WANTED) && globalThis.Notification?.permission === "granted";
const toast = (message, level) => htmx.trigger(document.body, "toast", { message, level });

function tell(key, words) {
  document.title = `(${++absence.finished}) Finished · ${title}`;
  // The tag makes several tabs' notifications one.
  if (mayNotify()) new Notification("Finished in Sumeboard", { body: words, tag: key }).onclick = () => focus();
}

async function look() {
  const mine = absence;
  if (!mine) return;
  const unfinished = await fetch(address, { redirect: "error" }).then((answer) => answer.json()).catch(() => mine.unfinished);
  if (mine !== absence) return;
  const before = mine.unfinished;
  mine.unfinished = unfinished;
  clearTimeout(mine.timer);
  if (Object.keys(unfinished).length) mine.timer = setTimeout(look, EVERY_MS);
  for (const [key, words] of Object.entries(before)) key in unfinished || tell(key, words);
}

function leave() {
  if (absence) return;
  absence = { unfinished: {}, finished: 0 };
  look();
}

addEventListener("blur", leave);
document.addEventListener("visibilitychange", () => document.hidden && leave());
// Work that was started just before leaving.
addEventListener("done", look);
addEventListener("focus", () => {
  clearTimeout(absence?.timer);
  if (absence?.finished) document.title = title;
  absence = null;
});

async function toggle() {
  if (mayNotify()) return localStorage.removeItem(WANTED);
  if (!isSecureContext || !globalThis.Notification) {
    const reason = isSecureContext ? "This browser has no notifications." : "Your browser needs HTTPS for notifications.";
    return toast(`${reason} The tab’s title still says when your work finishes.`, "warning");
  }
  if ((await Notification.requestPermission()) !== "granted") {
    return toast("Your browser blocks notifications from Sumeboard. Allow them in its site settings.", "warning");
  }
  localStorage.setItem(WANTED, "yes");
  toast("You will be notified when your work finishes while you are elsewhere.", "success");
}

if (button) {
  const show = () => (button.ariaPressed = String(Boolean(mayNotify())));
  show();
  button.addEventListener("click", () => toggle().then(show));
}
