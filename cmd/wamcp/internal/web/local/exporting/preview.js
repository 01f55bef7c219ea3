// The selection is shown inside the form, so nothing that was typed is lost.
const form = byId("exports-form");
if (form) {
  const preview = byId("exports-preview");
  const button = byId("exports-see");
  let shown; // the fields that the preview is of. Its later pages are of the same, whatever has been ticked since.

  const forget = () => {
    shown = undefined;
    preview.hidden = true;
    preview.ariaBusy = null;
    preview.replaceChildren();
  };

  // Once the ticks differ from what was previewed, its counts are no longer those of the export.
  const markOutdated = () => {
    const { ticked, messages } = form.elements;
    preview.classList.toggle("exports-outdated", Boolean(shown) && ticked.checked && !(shown.has("ticked") && shown.get("messages") === messages.value));
  };
  form.addEventListener("change", markOutdated);
  form.addEventListener("click", markOutdated);

  // The first tick changes what is above it, and the box must stay under the pointer. This listener runs after
  // those that make the change. A later frame would be too late: it would undo any scrolling done meanwhile.
  preview.addEventListener("click", ({ target }) => {
    if (!target.dataset.tick) return;
    const { top } = target.getBoundingClientRect();
    addEventListener("change", () => scrollBy(0, target.getBoundingClientRect().top - top), { once: true });
  });

  const show = async (fields, skip) => {
    shown = fields;
    fields.set("skip", skip);
    clearRefusal(form);
    preview.hidden = false;
    preview.ariaBusy = "true";
    if (!preview.firstChild) preview.append(Object.assign(document.createElement("p"), { className: "waiting", textContent: preview.dataset.waiting }));
    let refusal, html;
    try {
      const response = await fetch(button.getAttribute("formaction"), { method: "POST", body: fields, headers: { "Wamcp-Script": "1" } });
      trouble({ 401: "expired" }[response.status]);
      if (response.ok) html = await response.text();
      else refusal = await response.json();
    } catch {
      trouble("gone");
    }
    if (shown !== fields) return;
    if (!html) {
      forget();
      return refusal && showRefusal(form, refusal);
    }
    preview.ariaBusy = null;
    preview.innerHTML = html;
    dispatchEvent(new Event("ticks-shown"));
    markOutdated();
    preview.querySelector("h2").focus({ preventScroll: true });
    preview.scrollIntoView({ block: "start" });
  };

  button.addEventListener("click", (event) => {
    event.preventDefault();
    const fields = new URLSearchParams({ part: 1 });
    for (const [name, value] of new FormData(form)) if (name !== "certificate" && name !== "password") fields.append(name, value);
    show(fields, 0);
  });
  preview.addEventListener("click", ({ target }) => target.dataset.skip && show(new URLSearchParams(shown), target.dataset.skip));

  // A preview of other choices would mislead. What only concerns the handing over leaves it.
  const isHarmless = (field) => preview.contains(field) || field.form !== form || field.closest("#exports-handing") || field.id === "ticks";
  form.addEventListener("input", ({ target }) => isHarmless(target) || forget());
  form.addEventListener("change", ({ target }) => target.name === "chats" && forget());
  form.addEventListener("click", ({ target }) => target.closest("[data-ticks-clear]") && forget());

  // Enter after the words looks at what they find, and exports nothing.
  byId("exports-some").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    button.click();
  });
}
