// All tabs share one list, in the order of ticking. A field that comes with IDs of its own keeps those apart from it.
const field = byId("ticks");
const isApart = Boolean(field?.value && field.hasAttribute("data-apart"));
// Another run of wamcp may get this port, but not this folder.
const key = "ticks " + location.pathname.slice(0, 7);
let ticked = new Set(isApart ? field.value.split(" ") : []);

function load() {
  try {
    if (!isApart) ticked = new Set(JSON.parse(localStorage.getItem(key)));
  } catch {
    // The browser is set to store nothing, so the list lasts for this screen.
  }
}

function save() {
  try {
    if (isApart) return;
    if (ticked.size) localStorage.setItem(key, JSON.stringify([...ticked]));
    else localStorage.removeItem(key);
  } catch {
    // As above.
  }
}

function show() {
  for (const box of document.querySelectorAll("[data-tick]")) box.checked = ticked.has(box.dataset.tick);
  for (const count of document.querySelectorAll("[data-ticks-count]")) count.textContent = ticked.size.toLocaleString(document.documentElement.lang);
  for (const part of document.querySelectorAll("[data-ticks-any]")) part.hidden = !ticked.size;
  const ids = [...ticked].join(" ");
  if (!field || field.value === ids) return;
  field.value = ids;
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function change(edit) {
  edit();
  save();
  show();
}

const toggle = document.querySelector(".ticks-switch");
function turn(isOn) {
  toggle.ariaPressed = isOn;
  document.body.classList.toggle("ticks-on", isOn);
}
toggle?.addEventListener("click", () => turn(toggle.ariaPressed !== "true"));

addEventListener("change", ({ target }) => {
  const id = target.dataset?.tick;
  if (id) change(() => (target.checked ? ticked.add(id) : ticked.delete(id)));
});
addEventListener("click", ({ target }) => {
  if (target.closest?.("[data-ticks-clear]")) change(() => ticked.clear());
  if (target.closest?.("[data-ticks-all]")) change(() => document.querySelectorAll("[data-tick]").forEach((box) => ticked.add(box.dataset.tick)));
});
addEventListener("storage", (event) => event.key === key && (load(), show()));

// A screen sends "ticks-shown" when it has added boxes, and "ticks-used" when the list has served.
addEventListener("ticks-shown", show);
addEventListener("ticks-used", () => (ticked.clear(), save()));

load();
show();
addEventListener("pageshow", show); // a browser puts back the boxes as they were
if (toggle && ticked.size) turn(true);
