// A conversation opens at its end, or at the message that its address names. Back and reload keep the browser's own place,
// except the reload that follows a request to the phone, whose messages have moved that place.
const opening = document.querySelector("[data-opens]");
const arrival = performance.getEntriesByType("navigation")[0]?.type;
if (opening && (arrival === "navigate" || (arrival === "reload" && new URLSearchParams(location.search).has("asked")))) {
  history.scrollRestoration = "manual"; // until the frame turns it on again, after the load
  const isTall = opening.offsetHeight > innerHeight / 2;
  opening.scrollIntoView({ block: isTall ? "start" : opening.dataset.opens });
  opening.focus({ preventScroll: true });
}

const seek = document.querySelector(".chat-seek");
seek?.querySelector("summary").addEventListener("click", () => setTimeout(() => seek.open && seek.querySelector("[name=q]").focus()));
seek?.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  seek.open = false;
  seek.querySelector("summary").focus();
});

// A browser does not say why a picture or a recording did not load, so wamcp is asked.
const loadedAgain = new WeakSet();

function loadAgain(player, note) {
  note.remove();
  player.setAttribute("src", player.getAttribute("src"));
  player.play?.().catch(() => {}); // its error event explains
}

async function askAbout(id) {
  try {
    const response = await ask("chat-fetch?id=" + id);
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

async function explain(player) {
  const holder = player.closest?.("[data-file]");
  if (!holder || holder.querySelector(".chat-trouble")) return;
  const id = holder.dataset.file;
  const note = document.getElementById("chat-trouble").content.firstElementChild.cloneNode(true);
  const show = (state) => note.querySelectorAll("[data-when]").forEach((part) => (part.hidden = !part.dataset.when.includes(state)));
  note.querySelector("a").href = `chat-file?id=${id}&save=1`;
  note.querySelector("button").onclick = () => loadAgain(player, note);
  show("waiting");
  holder.append(note);

  let answer;
  let hasWaited = false;
  while ((answer = await askAbout(id))?.waiting) {
    hasWaited = true;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  if (!answer) return show("unanswered");
  if (answer.problem) {
    note.querySelector("p.theirs").textContent = answer.problem;
    return show(answer.gone ? "gone" : "problem");
  }
  // The file is there. It may have come just now, so it gets one more try before it counts as unreadable.
  if (loadedAgain.has(player) && !hasWaited) return show("unshown");
  loadedAgain.add(player);
  loadAgain(player, note);
}

if (document.getElementById("chat-trouble")) {
  addEventListener("error", ({ target }) => explain(target), true);
  for (const picture of document.querySelectorAll("[data-file] img")) if (picture.complete && picture.currentSrc && !picture.naturalWidth) explain(picture);
}
