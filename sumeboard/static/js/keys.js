// Single-key shortcuts, and the list of them that `?` opens.
const TYPED_IN = "textarea, select, input:not([type=checkbox], [type=radio])";

// They rest while someone is typing or answering a dialog.
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.(TYPED_IN) || document.querySelector("dialog[open]"));

const show = () => document.getElementById("keys").showModal();

document.getElementById("show-keys").addEventListener("click", show);
addEventListener("keydown", (event) => event.key === "?" && isShortcut(event) && show());
