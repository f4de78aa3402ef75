// The composer's shortcut, its example prompts, and a draft that outlives reloads, paging and a new sign-in.
const form = document.getElementById("composer");

if (form) {
  const draft = `prompt-of-${form.dataset.user}`;
  const keep = () => sessionStorage.setItem(draft, form.elements.prompt.value);
  const address = new URL(location);

  if (address.searchParams.has("reuse")) {
    keep();
    // Otherwise a reload would undo the edits made since.
    address.searchParams.delete("reuse");
    history.replaceState(null, "", address);
  } else {
    form.elements.prompt.value = sessionStorage.getItem(draft) ?? form.elements.prompt.value;
  }
  form.addEventListener("input", keep);

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    form.requestSubmit(document.getElementById("generate"));
  });

  form.addEventListener("done", () => {
    for (const error of form.querySelectorAll(".errorlist, .notice.error")) error.remove();
    for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  });
  form.addEventListener("htmx:afterSettle", () => form.querySelector("[aria-invalid]")?.focus());

  addEventListener("click", ({ target }) => {
    if (!target.matches("[data-example]")) return;
    form.elements.prompt.value = target.textContent;
    form.elements.prompt.focus();
    keep();
  });
}
