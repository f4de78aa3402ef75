// A half-typed comment outlives a reload, and a look at another item.
const form = document.querySelector("[data-draft]");
const box = form.elements.text;
const storedAs = `comment:${form.dataset.draft}`;

function keep() {
  if (box.value) sessionStorage.setItem(storedAs, box.value);
  else sessionStorage.removeItem(storedAs);
  // Not `maxlength`, which would silently cut what is pasted.
  const over = [...box.value.trim()].length - box.dataset.longest;
  form.querySelector("output").value = over > 0 ? `Too long by ${over}.` : "";
}

box.value ||= sessionStorage.getItem(storedAs) ?? "";
keep();
box.addEventListener("input", keep);
box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && form.requestSubmit());

// Neither a growing box nor an arriving comment pushes the button out of sight of someone who is writing.
new ResizeObserver(() => document.activeElement === box && form.scrollIntoView({ block: "nearest" })).observe(form.parentElement);

let sent;
form.addEventListener("htmx:beforeSend", () => (sent = box.value));
form.addEventListener("done", () => {
  if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
  keep();
});
