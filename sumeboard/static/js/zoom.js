// Zooms and pans every picture in [data-zoom] as one. Positions are fractions of a stage, from its centre.
import { isShortcut } from "./keys.js";

const STEP = 1.5;
const PAN_STEP = 0.15;
const LARGEST = 8;
const CLICK_PIXELS = 4;

const root = document.querySelector("[data-zoom]");
const label = root.querySelector("[data-zoom-to=toggle]");
const pictures = () => [...root.querySelectorAll(".viewer-stage > img")].filter((image) => image.naturalWidth);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const fitOf = (image) => Math.min(1, image.clientWidth / image.naturalWidth, image.clientHeight / image.naturalHeight);

let view = { scale: 1, x: 0, y: 0 };

// How far the widest or tallest picture reaches past its stage.
function slack(scale, side) {
  const shares = pictures().map((image) => (image[`natural${side}`] * fitOf(image)) / image[`client${side}`]);
  return Math.max(0, (Math.max(...shares) * scale - 1) / 2);
}

function show({ scale, x, y }) {
  const [first] = pictures();
  if (!first) return;
  const [across, down] = [slack(scale, "Width"), slack(scale, "Height")];
  view = { scale, x: clamp(x, -across, across), y: clamp(y, -down, down) };
  root.style.setProperty("--scale", scale);
  root.style.setProperty("--x", `${view.x * 100}%`);
  root.style.setProperty("--y", `${view.y * 100}%`);
  root.toggleAttribute("data-zoomed", scale > 1);
  label.textContent = scale > 1 ? `${Math.round(scale * fitOf(first) * 100)}%` : "Fit";
}

// What is under `at` stays there.
function zoom(wanted, at = { x: 0, y: 0 }) {
  const [first] = pictures();
  if (!first) return;
  const scale = clamp(wanted, 1, LARGEST / fitOf(first));
  const growth = scale / view.scale;
  show({ scale, x: at.x - (at.x - view.x) * growth, y: at.y - (at.y - view.y) * growth });
}

function toggle(at) {
  const [first] = pictures();
  if (first) zoom(view.scale > 1 ? 1 : fitOf(first) < 1 ? 1 / fitOf(first) : 2, at);
}

const pan = (x, y) => show({ ...view, x: view.x + x, y: view.y + y });

function placeOf({ target, clientX, clientY }) {
  const { left, top, width, height } = target.parentElement.getBoundingClientRect();
  return { x: (clientX - left) / width - 0.5, y: (clientY - top) / height - 0.5, clientX, clientY };
}

function onPicture(type, listener) {
  root.addEventListener(type, (event) => event.target.matches(".viewer-stage > img") && listener(event), { passive: false });
}

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const pointers = new Map();
let travelled = 0;

onPicture("pointerdown", (event) => {
  if (event.button) return;
  if (!pointers.size) travelled = 0;
  pointers.set(event.pointerId, placeOf(event));
  event.target.setPointerCapture(event.pointerId);
});

onPicture("pointermove", (event) => {
  const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
  if (!before) return;
  const other = [...pointers.values()].find((place) => place !== before);
  pointers.set(event.pointerId, now);
  travelled += apart(before, now);
  if (other) zoom((view.scale * apart(now, other)) / (apart(before, other) || 1), other);
  else pan(now.x - before.x, now.y - before.y);
});

onPicture("lostpointercapture", (event) => pointers.delete(event.pointerId));
onPicture("click", (event) => travelled < CLICK_PIXELS && toggle(placeOf(event)));

// A trackpad's pinch arrives as Ctrl and the wheel. The plain wheel is left to a page that scrolls.
onPicture("wheel", (event) => {
  if (!event.ctrlKey && view.scale === 1 && document.documentElement.scrollHeight > innerHeight) return;
  event.preventDefault();
  zoom(view.scale * Math.exp(-clamp(event.deltaY, -25, 25) / 100), placeOf(event));
});

const buttons = { in: () => zoom(view.scale * STEP), out: () => zoom(view.scale / STEP), toggle };
root.addEventListener("click", ({ target }) => buttons[target.closest("[data-zoom-to]")?.dataset.zoomTo]?.());

const directions = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
addEventListener("keydown", (event) => {
  if (!event.shiftKey || !(event.key in directions) || view.scale === 1 || !isShortcut(event)) return;
  event.preventDefault();
  pan(...directions[event.key].map((direction) => direction * PAN_STEP));
});

addEventListener("resize", () => show(view));
