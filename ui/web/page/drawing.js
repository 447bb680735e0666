// Figures as the table has painted them, and the QR code. They show real things, so they are never mirrored.

import { svg } from "./dom.js";
import { word } from "./state.js";

const TRAVEL = { duration: 450, easing: "ease-in-out" };

function element([tag, attributes, children]) {
  return svg(tag, attributes, children.map((child) => Array.isArray(child) ? element(child) : child));
}

// `side` is the most pixels that a cell may take.
export function sketch(figure, side, silent = false) {
  if (!figure) return null;
  const { box, shapes, targets, spoken, pieces } = figure;
  const name = silent ? "" : spoken || pieces.map(([count, piece]) => `${count} ${word(piece)}`.trim()).join(", ");
  return svg(
    "svg",
    {
      class: "sketch",
      viewBox: box.join(" "),
      width: box[2] * side,
      role: name && (targets.length ? "group" : "img"),
      "aria-label": name,
      "aria-hidden": !name && "true",
    },
    svg("g", { "aria-hidden": "true" }, shapes.map(element)),
    targets.map(element),
  );
}

// The last move's pieces go from their factory to where they now lie.
export function travel(root) {
  const origin = root.querySelector(".origin");
  if (!origin || matchMedia("(prefers-reduced-motion)").matches) return;
  const from = origin.getBoundingClientRect();
  for (const piece of root.querySelectorAll(".arrived")) {
    const [to, { a: scale }] = [piece.getBoundingClientRect(), piece.getScreenCTM()];
    const start = `translate(${(from.x - to.x) / scale}px, ${(from.y - to.y) / scale}px)`;
    piece.animate({ transform: [start, "none"] }, TRAVEL);
  }
}

export function qrCode(modules) {
  const side = modules.length + 8;
  const d = modules.flatMap((row, y) => [...row].map((dark, x) => dark === "1" ? `M${x} ${y}h1v1h-1z` : "")).join("");
  return svg(
    "svg",
    { class: "code", viewBox: `-4 -4 ${side} ${side}`, role: "img", "aria-label": word("code") },
    svg("path", { d }),
  );
}
