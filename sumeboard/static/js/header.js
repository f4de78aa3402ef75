import { isShortcut } from "./keys.js";

const search = document.getElementById("site-search");

addEventListener("keydown", (event) => {
  if (!search || event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  search.focus();
});
