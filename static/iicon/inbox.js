import { shortcuts, step } from "./keys.js";

const move = (by) => step([...document.querySelectorAll(".row .title")], document.activeElement, by);
Object.assign(shortcuts, { j: () => move(1), k: () => move(-1) });
