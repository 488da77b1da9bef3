// Shows an article's picks where this script stands. Type and colour come from the host page.
(async () => {
  const script = document.currentScript;
  const canonical = document.querySelector("link[rel=canonical]")?.href;
  const feed = new URL("/feeds/picks.json", script.src);
  feed.searchParams.set("url", script.dataset.url || canonical || location.href);
  const response = await fetch(feed, { credentials: "omit", cache: "no-cache" });
  const { picks = [], related = [] } = await response.json();

  // Readers' words are only ever set as text. Styles are set by script, which a strict
  // content security policy allows.
  function element(tag, name, style, ...children) {
    const made = document.createElement(tag);
    made.className = `iicon-${name}`;
    if (!("plain" in script.dataset)) made.style.cssText = style;
    made.append(...children);
    return made;
  }

  function figureOf(pick) {
    const paragraphs = pick.text
      .split(/\n\s*\n/)
      .map((text) => element("p", "paragraph", "margin: 0 0 0.5em; white-space: pre-line", text));
    const words = element("blockquote", "words", "margin: 0; overflow-wrap: anywhere", ...paragraphs);
    words.dir = "auto";
    const byline = element("figcaption", "byline", "font-size: 0.875em", "— ", element("bdi", "name", "", pick.name));
    return element("figure", "pick", "margin: 1em 0; padding-inline-start: 1em; border-inline-start: 3px solid", words, byline);
  }

  function itemOf({ url, title }) {
    const link = element("a", "link", "", title || url);
    link.href = url;
    return element("li", "story", "", link);
  }

  if (related.length) {
    const heading = element("h2", "heading", "", script.dataset.relatedHeading ?? "Related stories");
    const list = element("ul", "stories", "", ...related.map(itemOf));
    script.after(element("section", "related", "margin: 2em 0", heading, list));
  }
  if (picks.length) {
    const heading = element("h2", "heading", "", script.dataset.heading ?? "From our readers");
    script.after(element("section", "picks", "margin: 2em 0", heading, ...picks.map(figureOf)));
  }
  script.dispatchEvent(new CustomEvent("iicon:loaded", { bubbles: true, detail: { picks, related } }));
})();
