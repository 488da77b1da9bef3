// Works a story's cards from the keyboard. Keys queue up, so none is lost to a slow network.
import { shortcuts, step } from "./keys.js";

const cards = () => [...document.querySelectorAll(".card")];
const current = () => document.activeElement.closest(".card");
const decided = [];
let queue = Promise.resolve();
let requests = 0;

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.elt.matches("[data-polls]")) return;
  requests += 1;
  // On the request itself, as its element may be gone by the end. htmx settles 20 ms after that.
  detail.xhr.addEventListener("loadend", () => setTimeout(() => (requests -= 1), 30));
});

async function idle() {
  while (requests) await new Promise((resume) => setTimeout(resume, 10));
}

function inTurn(action) {
  return () => (queue = queue.then(idle).then(action).catch(console.error));
}

async function press(card, name) {
  const button = card?.querySelector(`[data-does="${name}"]`);
  if (!button) return null;
  card.focus({ preventScroll: true });
  button.click();
  await idle();
  const changed = document.getElementById(card.id);
  changed.focus({ preventScroll: true });
  // A card that failed to save, or that has something to say, keeps the focus.
  return changed !== card && !changed.querySelector("[role=alert]") ? changed : null;
}

async function decide(verdict) {
  const card = await press(current(), verdict);
  if (!card) return;
  document.getElementById("announcer").textContent = card.querySelector(".verdict").textContent;
  const open = cards().filter((other) => other === card || other.matches(".open"));
  if (!step(open, card, 1)) step(open.filter((other) => other !== card), null, 1);
}

// The card in focus if it has this button, or else the last one decided that has.
function latestWith(name) {
  const earlier = decided.map((id) => document.getElementById(id)).reverse();
  return [current(), ...earlier].find((card) => card?.querySelector(`[data-does="${name}"]`));
}

// The second half of a double click would land on whatever took the button's place.
document.addEventListener("click", (event) => {
  const button = event.target.closest(".card button");
  if (button && event.detail > 1 && !["up", "down"].includes(button.dataset.does)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

document.addEventListener("click", ({ target }) => {
  const does = target.closest("[data-does]")?.dataset.does;
  if (["approve", "dismiss", "later"].includes(does)) decided.push(target.closest(".card").id);
});

Object.assign(shortcuts, {
  j: inTurn(() => step(cards(), current(), 1)),
  k: inTurn(() => step(cards(), current(), -1)),
  f: inTurn(() => decide("approve")),
  d: inTurn(() => decide("dismiss")),
  l: inTurn(() => decide("later")),
  u: inTurn(async () => (await press(latestWith("undo"), "undo"))?.scrollIntoView({ block: "nearest" })),
  w: inTurn(async () => (await press(current(), "clear")) ?? press(current(), "uncivil")),
  W: inTurn(() => press(current(), "spam")),
  c: () => current()?.querySelector("[data-copy]")?.click(),
  p: () => current()?.querySelector(".parent")?.toggleAttribute("open"),
  K: inTurn(() => press(current(), "up")),
  J: inTurn(() => press(current(), "down")),
  n: inTurn(() => document.querySelector(".onward a").click()),
});

for (const number of [1, 2, 3, 4]) {
  shortcuts[number] = inTurn(async () => {
    const place = current();
    await press(latestWith(`reason-${number}`), `reason-${number}`);
    document.getElementById(place?.id)?.focus({ preventScroll: true });
  });
}
