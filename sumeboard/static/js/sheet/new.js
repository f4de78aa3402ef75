// The New batch page: says which file was chosen, and offers its name as the batch's.
import "./dropping.js";

const { file, name, pasted } = document.getElementById("new-batch").elements;

file.addEventListener("change", () => {
  const [chosen] = file.files;
  if (!chosen) return;
  document.getElementById("chosen-file").textContent = chosen.name;
  name.placeholder = chosen.name.replace(/\.[^.]*$/, "");
  pasted.value = "";
  name.focus();
});
