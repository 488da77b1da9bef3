// Marks the paragraph that a suggestion speaks to, without moving the suggestions.
function markParagraphOf(link) {
  const paragraph = document.querySelector(link.hash);
  document.querySelector(".spoken-to")?.classList.remove("spoken-to");
  paragraph?.classList.add("spoken-to");
  return paragraph;
}

// On a phone the story is above the comments, and only following the link goes there.
function bringIntoView(paragraph) {
  const story = document.querySelector(".story");
  const isBeside = getComputedStyle(story).position === "sticky";
  const top = paragraph.offsetTop - story.scrollTop;
  if (isBeside && (top < 0 || top + paragraph.offsetHeight > story.clientHeight)) {
    story.scrollTo({ top: paragraph.offsetTop - story.clientHeight / 3 });
  }
  return isBeside;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".speaks-to");
  const paragraph = link && markParagraphOf(link);
  if (paragraph && bringIntoView(paragraph)) event.preventDefault();
});

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, (event) => {
    const link = event.target.closest?.(".card")?.querySelector(".speaks-to");
    const paragraph = link && markParagraphOf(link);
    if (type === "focusin" && paragraph) bringIntoView(paragraph);
  });
}
