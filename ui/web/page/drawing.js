// Boards, pieces, the chart and the QR code. They show real things, so they are never mirrored.

import { svg } from "./dom.js";
import { word } from "./state.js";

const RIM = 0.3;
const BADGES = { wrong: "M-.1-.1L.1 .1M-.1 .1L.1-.1", right: "M-.11 0L-.03 .08L.11-.09" };

// Browsers will not draw type as small as one of these units, so it is drawn large and scaled down.
function label(text, x, y, size, kind) {
  const fitted = size * Math.min(1, 2.4 / text.replace(/[\u200e\u200f]/g, "").length);
  return svg("text", { class: kind, transform: `translate(${x} ${y}) scale(${fitted / 20})`, y: 7 }, text);
}

function cellParts(cell, onBoard) {
  const { x, y, piece, printed, text, mark } = cell;
  const shape = piece ? `piece-${piece}` : cell.space && (printed ? `printed-${printed}` : "space");
  return [
    shape && svg("use", { href: `#${shape}`, x, y }),
    text && piece && svg("circle", { class: "count", cx: x + 0.8, cy: y + 0.8, r: 0.25 }),
    text && piece && label(text, x + 0.8, y + 0.8, 0.42, "on-count"),
    text && !piece && label(text, x + 0.5, y + 0.5, 0.58, onBoard || cell.space ? "on-board" : "loose"),
    cell.framed && !piece && svg("rect", { class: "framed", ...square(x, y, 0.1), rx: 0.12 }),
    mark && ["halo", `ring ${mark}`].map((kind) => svg("rect", { class: kind, ...square(x, y, 0.05), rx: 0.16 })),
  ];
}

function patch({ x, y, width, height, label: text, seat, mark }) {
  const kind = seat !== undefined ? "seat" : text ? "number" : "disc";
  const box = { x: x - width / 2, y: y - height / 2, width, height, rx: kind === "seat" ? 0.35 : height / 2 };
  const size = text && Math.min(1, 1.6 * width / text.replace(/[\u200e\u200f]/g, "").length);
  return svg(
    "g",
    { class: `patch ${kind} ${mark ? `marked ${mark}` : ""}`, "data-seat": seat },
    svg("rect", box),
    text && svg("text", { transform: `translate(${x} ${y}) scale(${size / 20})`, y: 7 }, text),
  );
}

function square(x, y, inset) {
  return { x: x + inset, y: y + inset, width: 1 - 2 * inset, height: 1 - 2 * inset };
}

function badge({ x, y, mark }) {
  const at = { class: `badge ${mark}`, transform: `translate(${x + 0.83} ${y + 0.17})` };
  return BADGES[mark] && svg("g", at, svg("circle", { r: 0.23 }), svg("path", { d: BADGES[mark] }));
}

function arrow([[x, y], [toX, toY]]) {
  const length = Math.hypot(toX - x, toY - y);
  const transform = `translate(${x + 0.5} ${y + 0.5}) rotate(${Math.atan2(toY - y, toX - x) * 180 / Math.PI})`;
  const d = `M.5-.05H${length - 0.75}V-.2L${length - 0.35} 0L${length - 0.75} .2V.05H.5Z`;
  return length >= 1.5 && svg("path", { class: "arrow", transform, d });
}

function target({ x, y, id, spoken }) {
  return svg("rect", {
    class: "target",
    ...square(x, y, 0),
    role: "button",
    tabindex: 0,
    "data-tap": id,
    "aria-label": spoken,
  });
}

export function spoken(drawing) {
  if (!drawing) return "";
  const pieces = drawing.cells.filter((cell) => cell.piece);
  return drawing.spoken ?? pieces.map((cell) => `${cell.text ?? ""} ${word(cell.piece)}`.trim()).join(", ");
}

// `side` is the most pixels that a cell may take.
export function sketch(drawing, side, silent = false) {
  if (!drawing?.cells.length && !drawing?.patches) return null;
  const patches = (over) => (drawing.patches ?? []).filter((each) => Boolean(each.label) === over).map(patch);
  const rim = drawing.board ? RIM : 0.06;
  const [width, height] = [drawing.width + 2 * rim, drawing.height + 2 * rim];
  const targets = drawing.cells.filter((cell) => cell.id);
  const name = silent ? "" : spoken(drawing);
  return svg(
    "svg",
    {
      class: "sketch",
      viewBox: `${-rim} ${-rim} ${width} ${height}`,
      width: width * side,
      role: name && (targets.length ? "group" : "img"),
      "aria-label": name,
      "aria-hidden": !name && "true",
    },
    drawing.board && svg("rect", { class: "panel", x: -rim, y: -rim, width, height, rx: 0.35 }),
    patches(false),
    svg("g", { "aria-hidden": "true" }, drawing.cells.map((cell) => cellParts(cell, drawing.board)), patches(true)),
    (drawing.arrows ?? []).map(arrow),
    drawing.cells.map(badge),
    targets.map(target),
  );
}

export function chart({ steps, series, levels }, cards) {
  const [low, high] = [levels[0][0], levels.at(-1)[0]];
  const x = (step) => 36 + step * 300 / (steps.length - 1);
  const y = (score) => 150 - (score - low) * 140 / (high - low);
  const told = series.map((scores, seat) => `${cards[seat].name}: ${scores.slice(1).join(", ")}`).join("; ");
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 360 178", role: "img", "aria-label": `${word("chart")}. ${told}` },
    levels.map(([level, text]) => [
      svg("line", { x1: 36, x2: 336, y1: y(level), y2: y(level) }),
      svg("text", { x: 16, y: y(level) + 4 }, text),
    ]),
    steps.map((text, step) => svg("text", { x: x(step), y: 170 }, text)),
    series.map((scores, seat) =>
      svg("polyline", { "data-seat": seat, points: scores.map((score, step) => `${x(step)},${y(score)}`).join(" ") })
    ),
  );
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
