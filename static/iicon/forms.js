// Says that a slow form is under way.
document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented) event.target.classList.add("submitted");
});
window.addEventListener("pageshow", () => {
  document.querySelector(".submitted")?.classList.remove("submitted");
});

// The server refuses these too, but a browser shows that only as a broken connection.
document.addEventListener("change", ({ target }) => {
  if (target.dataset.mostBytes) {
    const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
    target.setCustomValidity(bytes > Number(target.dataset.mostBytes) ? target.dataset.tooLarge : "");
    target.reportValidity();
  }
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    // Browsers allow the clipboard only on HTTPS and localhost.
    prompt("Copy this:", button.dataset.copy);
    return;
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = document.getElementById("announcer").textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
