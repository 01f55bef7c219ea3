// The choices follow what is typed, and the rest of the form stays as it is.
const query = byId("chatpick-query");
let asking;

async function search() {
  asking?.abort();
  asking = new AbortController();
  const choices = byId("chatpick-choices");
  const wanted = new URLSearchParams({ q: query.value, chat: choices.querySelector(":checked")?.value ?? "" });
  try {
    const response = await fetch("chatpick?" + wanted, { signal: asking.signal, headers: { "Wamcp-Script": "1" } });
    if (response.ok) choices.innerHTML = await response.text();
    else showProblem(choices, (await response.json()).message);
  } catch {
    // A newer search took its place, or wamcp has gone, which the frame says.
  }
}

query?.addEventListener("input", search);
query?.form.addEventListener("submit", (event) => (event.preventDefault(), search()));
