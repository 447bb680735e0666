// What keeps a second tap, a late tap and the browser's Back from doing harm.

import { page, view } from "./state.js";
import { hint, root } from "./trouble.js";

const SETTLE_MS = 350;
const shield = document.getElementById("shield");
let last = null; // the latest tap, for as long as another could be its double
let timer = 0;

function keyAt({ x, y }) {
  const key = document.elementsFromPoint(x, y).find((each) => each.dataset.tap);
  return key && !key.disabled && key.dataset.tap;
}

function raise() {
  Object.assign(shield.style, { left: `${last.x}px`, top: `${last.y}px` });
  shield.hidden = false;
}

// The place is shielded, unless its key is meant to be tapped again and again.
export function tapped({ clientX: x, clientY: y }, { tap: id, repeats }) {
  last = { x, y, id };
  shield.hidden = true;
  if (repeats === undefined) raise();
  clearTimeout(timer);
  timer = setTimeout(() => [last, shield.hidden] = [null, true], page.double_tap_ms);
}

export function shown() {
  if (last && keyAt(last) !== last.id) raise();
}

// A finger that was already on its way must not land on what somebody else has brought up.
export function settle() {
  root.classList.add("settling");
  setTimeout(() => root.classList.remove("settling"), SETTLE_MS);
}

shield.addEventListener("click", () => hint("double-tap"));
root.addEventListener("click", ({ target }) => {
  if (root.classList.contains("settling") && target.matches("main, nav")) hint("too-late");
});

// The browser is given one step more than the page has to go back. It skips those that no touch has made.
const steps = () => history.state ? history.state.steps : 0;
let stood = steps();

export function onBack(goBack) {
  root.addEventListener("click", () => {
    if (steps() < view.depth + 2) history.pushState({ steps: stood = steps() + 1 }, "");
  });
  addEventListener("popstate", () => {
    const back = steps() < stood;
    stood = steps();
    if (!back) return;
    if (view.depth) return goBack();
    hint("back-again");
    if (stood) history.go(-stood);
    stood = 0;
  });
}
