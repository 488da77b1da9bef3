// One key labels a comment. Keys are ignored until the next has arrived, so none is labelled unread.
import { shortcuts } from "./keys.js";

const RETRY_MILLISECONDS = 3000;
let unsaved = null;
let retry = null;

// Some keyboards and number pads send another dash.
shortcuts["−"] = shortcuts["–"] = () => document.querySelector('[data-key="-"]').click();

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  clearTimeout(retry);
  unsaved = detail.elt;
  for (const button of document.querySelectorAll(".scale button")) {
    button.ariaPressed = button === unsaved;
  }
});

// On the request itself, as a saved comment's buttons have left the page by then.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  const saved = () => (unsaved = null);
  xhr.addEventListener("readystatechange", () => xhr.status === 200 && saved());
  xhr.addEventListener("loadend", () => {
    // While the next article loads, a key must not label this comment again.
    if (xhr.getResponseHeader("HX-Redirect")) {
      for (const button of document.querySelectorAll(".task button")) button.disabled = true;
    }
    if (xhr.status === 200) return;
    document.getElementById("unsaved").hidden = false;
    retry = setTimeout(() => unsaved.click(), RETRY_MILLISECONDS);
  });
});

// So that a reload shows the comment that is on the screen.
document.addEventListener("htmx:afterSwap", () => {
  history.replaceState(null, "", document.getElementById("task").getAttribute("action"));
});

// Enter would press the form's first button, which is -1.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.name === "note") {
    event.preventDefault();
    event.target.blur();
  }
});

// The second half of a double click would label the next comment.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".task button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
