// A button with data-copy-field copies the field that it names.
addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy-field]");
  if (!button) return;
  document.getElementById(button.dataset.copyField).select();
  // navigator.clipboard needs HTTPS, which an office network may not have.
  if (document.execCommand("copy")) dispatchEvent(new CustomEvent("toast", { detail: { message: "Copied.", level: "success" } }));
});
