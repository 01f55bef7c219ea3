// The choices follow what is typed, and the rest of the form stays as it is.
const query = byId("chatpick-query");
let asking;
let earlier = draft.chat; // picked before a reload, perhaps among the chats that a search found

async function search() {
  asking?.abort();
  asking = new AbortController();
  const choices = byId("chatpick-choices");
  const chosen = () => earlier ?? choices.querySelector("[type=radio]:checked")?.value ?? "";
  const wanted = new URLSearchParams({ q: query.value, chat: chosen() });
  try {
    const response = await ask("chatpick?" + wanted, asking.signal);
    if (!response.ok) return showProblem(choices, (await response.json()).message);
    const found = await response.text();
    if (chosen() !== wanted.get("chat")) return search(); // a chat that was picked meanwhile must stay
    choices.innerHTML = found;
    earlier = undefined;
  } catch {
    // A newer search took its place, or wamcp has gone, which the frame says.
  }
}

query?.addEventListener("input", search);
byId("chatpick-choices")?.addEventListener("change", () => (earlier = undefined));
if (query && earlier) search();
query?.form.addEventListener("submit", (event) => (event.preventDefault(), search()));
