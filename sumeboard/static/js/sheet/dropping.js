// Lets files be dropped anywhere on the page, as if they had been chosen in its file field.
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const field = () => document.querySelector(".drop [type=file]");
const light = (isOn) => field()?.closest(".drop").classList.toggle("lit", isOn);

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  // A folder is listed a hundred entries at a time.
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    files.push(...(await Promise.all(some.map(filesIn))).flat());
  }
  return files;
}

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  light(true);
});
addEventListener("dragleave", (event) => event.relatedTarget || light(false));
addEventListener("drop", async (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  light(false);
  if (field().matches(":disabled")) return;
  const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
  });
  const files = (await Promise.all(dropped)).flat();
  const chosen = new DataTransfer();
  for (const file of field().multiple ? files : files.slice(0, 1)) chosen.items.add(file);
  field().files = chosen.files;
  field().dispatchEvent(new Event("change", { bubbles: true }));
});
