// The form says how it reads the period while that is typed.
const form = byId("exports-form");
if (form) {
  const { period, media, ticked, messages, certificate, password, sign } = form.elements;
  let typing;
  const read = async () => {
    const words = period.value;
    try {
      const response = await ask("exports-period?" + new URLSearchParams({ period: words }));
      const reading = await response.text();
      if (response.ok && words === period.value) byId("exports-reading").innerHTML = reading;
    } catch {
      // wamcp has gone, which the frame says.
    }
  };
  period.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(read, 400);
  });
  addEventListener("pageshow", () => period.value !== period.defaultValue && read()); // Back puts the words in again
  for (const example of form.querySelectorAll(".exports-examples button")) {
    example.addEventListener("click", () => {
      period.value = example.textContent;
      period.dispatchEvent(new Event("input", { bubbles: true }));
      read();
    });
  }

  // Attachments follow the format until the person decides. With data to hide, only the box beside that brings them.
  let wantsMedia = media.hasAttribute("data-decided") ? media.checked : undefined;
  const hides = () => [...form.querySelectorAll("[data-hides]")].some((field) => (field.type === "checkbox" ? field.checked : field.value.trim()));

  // A choice that the others leave without effect is turned off, and so is not sent.
  const follow = () => {
    media.disabled = hides();
    media.checked = !media.disabled && (wantsMedia ?? Boolean(form.querySelector("[data-media]:checked")));
    form.elements["unhidden-media"].disabled = !media.disabled;
    for (const part of form.querySelectorAll("[data-unless-ticked]")) part.disabled = ticked.checked;
    byId("exports-ticked").hidden = !messages.value && !ticked.checked;
    certificate.disabled = password.disabled = !sign.checked;
  };
  form.addEventListener("input", ({ target }) => {
    if (target === media) wantsMedia = media.checked;
    follow();
  });

  // Whoever ticks a message means to export the ticked ones. Unticking the last exports nothing, and never the whole chat.
  const offerTicked = () => {
    ticked.checked ||= Boolean(messages.value) && ticked.hasAttribute("data-offered");
    follow();
  };
  addEventListener("pageshow", offerTicked); // the draft that Back restores may be older than the ticks
  messages.addEventListener("change", () => {
    ticked.checked ||= Boolean(messages.value);
    follow();
  });
  form.addEventListener("click", ({ target }) => {
    if (target.closest("[data-ticks-clear]")) ticked.checked = false;
    if (target.closest("[data-ticks-all]")) ticked.checked = true;
    if (target.closest("button")) follow();
  });
  form.addEventListener("done", () => ticked.checked && dispatchEvent(new Event("ticks-used")));
  offerTicked();

  // wamcp would break off a large upload, which a browser takes for its absence.
  certificate.addEventListener("change", () => {
    clearRefusal(form);
    if (!(certificate.files[0]?.size > 500_000)) return;
    certificate.value = "";
    showRefusal(form, { message: certificate.dataset.tooLarge, field: certificate.id });
  });
}
