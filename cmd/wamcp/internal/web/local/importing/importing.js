// A file is sent as soon as it is chosen, or dropped anywhere on the screen. The browser must never open a dropped file in the page's place.
const form = byId("import-form");
const zone = form?.querySelector(".import-zone");
const holdsFiles = (event) => event.dataTransfer?.types.includes("Files");
const refuse = (message) => showProblem(form, message);

function send(files) {
  if (files.length > 1) return refuse(form.dataset.several);
  if (files[0]?.size > Number(form.dataset.limit)) return refuse(form.dataset.tooLarge);
  form.elements.file.files = files;
  if (files.length) form.requestSubmit();
}

if (form || /\/import-file$/.test(location.pathname)) {
  addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = form ? "copy" : "none";
    zone?.classList.add("import-over");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || zone?.classList.remove("import-over"));
  addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    zone?.classList.remove("import-over");
    if (!form || form.ariaBusy) return;
    if (event.dataTransfer.items[0]?.webkitGetAsEntry()?.isDirectory) refuse(form.dataset.folder);
    else send(event.dataTransfer.files);
  });
}

if (form) {
  const input = form.elements.file;
  input.addEventListener("change", () => send(input.files));
  input.addEventListener("click", (event) => {
    if (form.ariaBusy) event.preventDefault();
    else input.value = ""; // so that choosing the same file again is a change
  });
}
