// The chats to choose from follow what is typed.
const search = document.getElementById("rules-search");
let latest;
search?.addEventListener("input", async () => {
  const mine = (latest = "rules-list?" + new URLSearchParams(new FormData(search)));
  await new Promise((resolve) => setTimeout(resolve, 150));
  if (mine !== latest) return;
  const text = await ask(mine).then((response) => response.text(), () => "");
  const found = new DOMParser().parseFromString(text, "text/html").getElementById("rules-found");
  // After a failure the frame says what is wrong, and the button still searches.
  if (mine !== latest || !found || document.querySelector("form[aria-busy]")) return;
  document.getElementById("rules-found").replaceChildren(...found.childNodes);
  history.replaceState(null, "", mine);
});
