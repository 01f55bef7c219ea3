
// What was typed outlives a reload and Back, and no link or search trades it for the browser's error page.

// A form with autocomplete="off" shows a setting, so it must always show the stored one. A <textarea> may hold a secret, so it is
// kept only with data-draft. A field with data-secret is never kept.
const draftFields = () =>
  [...document.querySelectorAll("input[name]:not([type=hidden], [type=file], [data-secret]), select[name], textarea[data-draft]")].filter(({ form }) => form?.getAttribute("autocomplete") !== "off");
const draftKey = () => location.pathname + location.search;
let searched;

/** The fields of this screen's unsent forms when it was last left, by name. A new visit to the screen has none. */
const draft = {};
try {
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") Object.assign(draft, JSON.parse(sessionStorage.getItem(draftKey())));
} catch {
  // The browser is set to store nothing.
}

addEventListener("pagehide", () => {
  const unsent = {};
  for (const field of draftFields()) {
    if (field.form?.ariaBusy || field.form === searched) continue;
    if (field.type === "checkbox") unsent[field.name] = field.checked;
    else if (field.type === "radio" ? field.checked : field.value !== field.defaultValue) unsent[field.name] = field.value;
  }
  sessionStorage.setItem(draftKey(), JSON.stringify(unsent));
});

// By now the screens' scripts listen, and see each field change as if by hand.
addEventListener("DOMContentLoaded", () => {
  for (const field of draftFields()) {
    if (!Object.hasOwn(draft, field.name)) continue;
    const kept = draft[field.name];
    const property = field.type === "radio" || field.type === "checkbox" ? "checked" : "value";
    const wanted = field.type === "radio" ? field.value === kept : kept;
    if (field[property] === wanted || (field.type === "radio" && !wanted)) continue;
    field[property] = wanted;
    unfold(field);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
});

let latestWay; // set while wamcp is being asked

/** Calls leave if wamcp would answer, and otherwise says why it would not. */
async function whenThere(leave) {
  latestWay = leave;
  const status = await ask("there").then((response) => response.status, () => 0);
  if (leave !== latestWay) return;
  latestWay = undefined;
  const name = { 0: "gone", 401: "expired", 503: "gone" }[status];
  trouble(name);
  if (name) byId("trouble").scrollIntoView({ block: "nearest" });
  else leave();
}

addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href]");
  if (!link || link.target || link.origin !== location.origin || event.defaultPrevented) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.hash && link.pathname + link.search === draftKey()) return; // a place on this screen
  event.preventDefault();
  if (event.detail !== 2) whenThere(() => location.assign(link.href)); // a double click skips no screen, and downloads one copy
});

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  whenThere(() => (searched = event.target).submit());
});

// A screen that Back brings out of the browser's memory may be out of date.
addEventListener("pageshow", (event) => event.persisted && whenThere(() => location.reload()));

// Nothing comes back from a reload while wamcp is away, so the browser asks first.
addEventListener("beforeunload", (event) => {
  const isTyped = (field) => field.value !== field.defaultValue;
  const isAway = !byId("gone").hidden || !byId("expired").hidden;
  if (isAway && [...document.querySelectorAll("input:not([type=hidden], [type=file], [type=radio], [type=checkbox]), textarea")].some(isTyped)) event.preventDefault();
});
