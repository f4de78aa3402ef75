// Plays the scenes in order: a still for its seconds, and a clip to its end.
import { isShortcut } from "./keys.js";

const player = document.getElementById("player");
const scenes = [...document.querySelectorAll("#player > figure")];
const marks = [...document.querySelectorAll(".player-timeline > button")];
const toggleButton = document.getElementById("toggle");

let place = 0;
let position = 0;
let isPlaying = false;
let frame;

const secondsOf = (scene) => Number(scene.dataset.seconds);
const total = (some) => some.reduce((sum, scene) => sum + secondsOf(scene), 0);
const timecode = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
// One that cannot be played stands as its still.
const clip = () => [...scenes[place].querySelectorAll("video")].find((video) => !video.error);
const hasEnded = () => (clip() ? clip().ended : position >= secondsOf(scenes[place]));

function draw() {
  const part = Math.min(1, position / (clip()?.duration || secondsOf(scenes[place])));
  marks.forEach((mark, at) => {
    mark.style.setProperty("--played", `${100 * (at === place ? part : at < place)}%`);
    mark.ariaCurrent = at === place ? "true" : null;
  });
  const elapsed = total(scenes.slice(0, place)) + part * secondsOf(scenes[place]);
  document.getElementById("elapsed").textContent = `${timecode(elapsed)} / ${timecode(total(scenes))}`;
}

function show(next) {
  if (!scenes[next]) return;
  clip()?.pause();
  [place, position] = [next, 0];
  scenes.forEach((scene, at) => scene.toggleAttribute("data-current", at === place));
  for (const media of scenes.slice(place, place + 2).flatMap((scene) => [...scene.querySelectorAll("img, video")])) {
    Object.assign(media, { loading: "eager", preload: "auto" });
  }
  if (clip()) clip().currentTime = 0;
  setPlaying(isPlaying);
}

function tick(since) {
  frame = requestAnimationFrame((now) => {
    position = clip()?.currentTime ?? position + Math.max(0, now - since) / 1000;
    draw();
    if (!hasEnded()) tick(now);
    else if (scenes[place + 1]) show(place + 1);
    else setPlaying(false);
  });
}

function setPlaying(wanted) {
  isPlaying = wanted;
  toggleButton.textContent = isPlaying ? "Pause" : "Play";
  cancelAnimationFrame(frame);
  draw();
  if (!isPlaying) return clip()?.pause();
  // A phone may want a press for each clip that has sound.
  clip()?.play().catch(({ name }) => name === "NotAllowedError" && setPlaying(false));
  tick(performance.now());
}

function toggle() {
  if (!isPlaying && hasEnded()) show((place + 1) % scenes.length);
  setPlaying(!isPlaying);
}

const fullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : player.requestFullscreen?.());

const KEYS = { " ": toggle, ArrowLeft: () => show(place - 1), ArrowRight: () => show(place + 1), f: fullScreen };

if (player) {
  player.querySelectorAll("video").forEach((video) => (video.controls = false));
  marks.forEach((mark, at) => {
    mark.style.setProperty("--seconds", secondsOf(scenes[at]));
    mark.addEventListener("click", () => show(at));
  });
  toggleButton.addEventListener("click", toggle);
  document.getElementById("full-screen").addEventListener("click", fullScreen);
  document.addEventListener("visibilitychange", () => setPlaying(false));
  addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target.matches("button, summary");
    if (!isShortcut(event) || !(event.key in KEYS) || pressesButton) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  show(0);
}
