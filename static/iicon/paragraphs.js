// Marks the paragraph that a suggestion speaks to, without moving the suggestions.
function markParagraphOf(link) {
  const paragraph = document.querySelector(link.hash);
  document.querySelector(".spoken-to")?.classList.remove("spoken-to");
  paragraph?.classList.add("spoken-to");
  return paragraph;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".speaks-to");
  const paragraph = link && markParagraphOf(link);
  const story = document.querySelector(".story");
  // On a phone the story is above the comments, and the link has to jump there.
  if (paragraph && getComputedStyle(story).position === "sticky") {
    event.preventDefault();
    story.scrollTo({ top: paragraph.offsetTop - story.clientHeight / 3 });
  }
});

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, (event) => {
    const link = event.target.closest?.(".card")?.querySelector(".speaks-to");
    if (link) markParagraphOf(link);
  });
}
