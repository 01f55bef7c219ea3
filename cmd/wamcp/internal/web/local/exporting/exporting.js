// The form says how it reads the period while that is typed.
const form = byId("exports-form");
if (form) {
  const { period, media } = form.elements;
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
      read();
    });
  }

  // Attachments follow the format until the person decides.
  let isDecided = false;
  const follow = () => isDecided || (media.checked = Boolean(form.querySelector("[data-media]:checked")));
  form.addEventListener("change", ({ target }) => {
    isDecided ||= target === media;
    if (target.name === "format") follow();
  });
  follow();
}
