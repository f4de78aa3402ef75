// Menus (<details class="menu">) and the one dialog, which opens when htmx puts something in it.
const dialog = document.getElementById("dialog");
const openMenus = () => document.querySelectorAll(".menu[open]");

for (const type of ["click", "focusin"]) {
  addEventListener(type, ({ target }) => {
    for (const menu of openMenus()) menu.open = menu.contains(target);
  });
}

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

dialog.addEventListener("htmx:afterSwap", () => dialog.open || dialog.showModal());
dialog.addEventListener("done", () => dialog.close());
dialog.addEventListener("click", (event) => {
  if (!event.target.closest("[data-close]")) return;
  event.preventDefault();
  dialog.close();
});
