// The page's own line of trouble, over whatever the table has sent.

import { Refusal } from "./link.js";
import { word } from "./state.js";

export const root = document.getElementById("page");
let timer = 0;

export function trouble(text, offline = false, ms = 7000) {
  clearTimeout(timer);
  document.getElementById("trouble").textContent = text;
  root.inert = offline;
  if (text && !offline) timer = setTimeout(trouble, ms, "");
}

// A word about a touch, which gives way to anything else.
export function hint(key) {
  if (!document.getElementById("trouble").textContent) trouble(word(key), false, 1800);
}

export function failed(error) {
  if (!root.inert) trouble(error instanceof Refusal ? error.message : word("not-sent"));
}
