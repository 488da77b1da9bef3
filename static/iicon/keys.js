// Single-key shortcuts. A page lists its own in `shortcuts`; `data-key` presses a link or button.
export const shortcuts = {
  "?": () => help.showModal(),
};

const help = document.getElementById("key-help");
const switchedOn = help.querySelector("[type=checkbox]");
const MAY_REPEAT = ["j", "k"];

// People who type by voice need to be able to turn them off (WCAG 2.1.4).
switchedOn.checked = localStorage.getItem("iicon-keys") !== "off";
switchedOn.addEventListener("change", () => {
  localStorage.setItem("iicon-keys", switchedOn.checked ? "on" : "off");
});

document.addEventListener("click", ({ target }) => {
  if (target.closest(".key-help")) help.showModal();
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping && event.key === "Escape") event.target.blur();
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (isTyping || isChord || help.open || !switchedOn.checked) return;

  // Enter belongs to whatever has the focus.
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  const action = shortcuts[event.key] ?? (control && (() => press(control)));
  if (action) {
    event.preventDefault();
    if (!event.repeat || MAY_REPEAT.includes(event.key)) action();
  }
});

function press(control) {
  if (control.matches("input, textarea")) control.focus();
  else control.click();
}

// Moves the focus to the next or previous of these elements.
export function step(elements, current, by) {
  const at = elements.indexOf(current);
  const next = at < 0 ? elements[0] : elements[at + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
  return next;
}
