// For a dossier, the picker's choices become boxes, and each that is ticked joins a list.
const form = byId("exports-form");
if (form) {
  const { chats, scope } = form.elements;
  const choices = byId("chatpick-choices");
  const list = byId("exports-dossier");
  const ids = () => chats.value.split(" ").filter(Boolean);

  const showChoices = () => {
    const isSeveral = scope.value === "several";
    for (const box of choices.querySelectorAll("input")) {
      if (!isSeveral && box.type === "radio") continue;
      Object.assign(box, { checked: false, type: isSeveral ? "checkbox" : "radio" });
      if (isSeveral) box.removeAttribute("name");
      else box.name = "chat";
      box.checked = isSeveral ? ids().includes(box.value) : box.value === ids()[0];
    }
  };
  new MutationObserver(showChoices).observe(choices, { childList: true });

  const showList = async () => {
    const wanted = chats.value;
    showChoices();
    try {
      const response = await ask("exports-dossier?" + new URLSearchParams({ chats: wanted }));
      if (!response.ok) return showProblem(list, (await response.json()).message);
      const found = await response.text();
      if (wanted !== chats.value) return;
      const hadFocus = list.contains(document.activeElement);
      list.innerHTML = found;
      if (hadFocus) (list.querySelector("button") ?? byId("chatpick-query")).focus();
    } catch {
      // wamcp has gone, which the frame says.
    }
  };
  const set = (all) => {
    chats.value = all.join(" ");
    chats.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const without = (id) => ids().filter((other) => other !== id);

  form.addEventListener("change", ({ target }) => {
    if (target === chats) showList();
    else if (choices.contains(target) && target.type === "checkbox") set(target.checked ? [...without(target.value), target.value] : without(target.value));
    else if (target.name === "scope") {
      const picked = choices.querySelector("[type=radio]:checked")?.value;
      if (scope.value === "several" && picked && !ids().includes(picked)) set([...ids(), picked]);
      showChoices();
    }
  });
  list.addEventListener("click", ({ target }) => {
    const { raise, remove } = target.closest("button")?.dataset ?? {};
    if (remove) set(without(remove));
    if (raise) set(without(raise).toSpliced(Math.max(ids().indexOf(raise) - 1, 0), 0, raise));
  });
  showChoices();
}
