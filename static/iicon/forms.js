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
