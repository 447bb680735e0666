// One function for each kind of body in ui/model.py, and the parts that they share.

import { html, svg } from "./dom.js";
import { qrCode, sketch } from "./drawing.js";
import { view, word } from "./state.js";

const BOARD = 44; // the most pixels for a board's cell
const TABLE = 22;
const WORDY = 16; // letters, past which a choice takes a whole row

export function button(key, side = 30) {
  return html(
    key.link ? "a" : "button",
    key.link
      ? { class: `key ${key.tone}`, href: key.link, target: "_blank", rel: "noreferrer", "data-link": key.id }
      : {
        type: "button",
        class: `key ${key.tone}`,
        "data-tap": key.id,
        "data-does": key.does,
        "data-repeats": key.repeats,
        disabled: !key.enabled,
        "aria-label": key.spoken,
        "aria-pressed": key.tone === "chosen" && "true",
      },
    sketch(key.drawing, side),
    (key.label || key.detail) &&
      html("span", {}, html("b", {}, key.label), key.detail && html("small", {}, key.detail)),
  );
}

function buttons(keys, attributes, side) {
  return keys && html("div", attributes, keys.map((key) => button(key, side)));
}

function paragraph(text, kind) {
  return text && html("p", { class: kind }, text);
}

function lines(items) {
  const line = ({ label, value, tone }) => html("li", { class: tone }, html("span", {}, label), html("b", {}, value));
  return items && html("ul", { class: "lines" }, items.map(line));
}

// By name too, since a past game had other people in these seats.
function isOwn({ seat, name }) {
  return view.own && seat === view.own.seat && name === view.own.button.label;
}

function card(player) {
  const own = isOwn(player);
  const clock = view.clocks[player.seat];
  const head = [
    html("b", { class: "name" }, player.name, own && html("span", { class: "unseen" }, ` (${word("you")})`)),
    player.to_move && html("span", { class: "unseen" }, word("to-move")),
    html("b", { class: "score" }, player.score),
    html("small", { class: "outlook" }, player.outlook),
    clock &&
    html("small", { class: "clock", "data-clock": player.seat, role: "timer", "aria-label": word("thinking") }, clock),
  ];
  return html(
    "section",
    {
      class: `card${own ? " own" : ""}${player.to_move ? " to-move" : ""}${player.large ? " large" : ""}`,
      "data-seat": player.seat,
      "aria-label": player.name,
    },
    player.id
      ? html("button", { type: "button", class: "head", "data-tap": player.id }, head)
      : html("div", { class: "head" }, head),
    sketch(player.drawing, 90),
    lines(player.lines),
  );
}

function chips(players) {
  const chip = ({ seat, name, score, to_move }) =>
    html(
      "li",
      { class: to_move && "to-move", "data-seat": seat, "aria-current": to_move && "true" },
      html("span", {}, name),
      html("b", {}, score),
    );
  return players && html("ul", { class: "chips" }, players.map(chip));
}

function Scores({ cards, last_move, last_pieces, offer, played_here }) {
  const own = cards.filter(isOwn);
  const others = cards.filter((each) => !own.includes(each));
  return [
    view.own && !cards[0].large && html("div", { "aria-hidden": "true" }, chips(cards)),
    last_move && html("div", { class: "last" }, sketch(last_pieces, 26, true), paragraph(last_move)),
    html(
      "div",
      { class: offer ? "cards round" : "cards", "data-count": cards.length },
      offer && html("div", { class: played_here ? "offer touched" : "offer" }, sketch(offer, 90)),
      (view.own ? [...own, ...others] : cards).map(card),
    ),
  ];
}

function Prompt(body) {
  const choices = body.choices || [];
  const wordy = choices.some((key) => (key.label || "").length > WORDY || (key.detail || "").length > WORDY);
  const short = choices.every((key) => (key.label || "").length <= 8 && !(key.drawing && key.drawing.box[2] > 2));
  const layout = body.as_on_board ? "in-a-row" : wordy ? "wordy" : short && choices.length > 4 ? "short" : "";
  return [
    body.headline && html("h2", { class: body.tone }, body.headline),
    paragraph(body.text, "text"),
    sketch(body.drawing, body.table ? TABLE : BOARD),
    sketch(body.table, choices.length ? 16 : TABLE),
    lines(body.lines),
    paragraph(body.note, "note"),
    buttons(body.choices, { class: `choices ${layout}`, dir: body.as_on_board && "ltr" }),
  ];
}

function row({ id, label, detail, value, drawing, seat, buttons: keys }) {
  const words = [
    seat !== undefined && html("i", { class: "dot", "data-seat": seat }),
    html("span", { class: "words" }, html("b", {}, label), detail && html("small", {}, detail)),
    sketch(drawing, 26),
    value && html("b", { class: "value" }, value),
  ];
  return html(
    "li",
    { class: keys && keys.length > 1 && "stacked" },
    id ? html("button", { type: "button", class: "row", "data-tap": id }, words) : html("div", { class: "row" }, words),
    buttons(keys, { class: "keys", role: "group", "aria-label": label }),
  );
}

function Rows({ rows, note, table }) {
  return [paragraph(note, "hint"), sketch(table, TABLE), html("ul", { class: "rows" }, rows.map(row))];
}

function group({ label, keys }, side = 40) {
  return html(
    "div",
    { class: label ? "group labelled" : "group", role: label && "group", "aria-label": label },
    label && html("b", { "aria-hidden": "true" }, label),
    keys.map((key) => button(key, side)),
  );
}

function entry(body) {
  if (body.entry === undefined) return null;
  if (body.groups.length) return html("output", { class: "entry" }, body.entry);
  return html("input", {
    class: "entry",
    "data-kept": `entry-${body.entry}`,
    "aria-label": word("name"),
    value: body.entry,
    dir: "auto",
    maxlength: 16,
    autocomplete: "given-name",
    autocapitalize: "words",
    enterkeyhint: "done",
  });
}

function Picker(body) {
  const dir = { true: "rtl", false: "ltr" }[body.right_to_left];
  const board = body.cards && !body.drawing && view.own && view.own.card;
  return [
    chips(body.cards),
    paragraph(body.text, "hint"),
    entry(body),
    sketch(body.drawing, BOARD),
    html("div", { class: "groups", dir }, body.groups.map((each) => group(each))),
    board && sketch(board.drawing, BOARD),
  ];
}

function Pad(body) {
  return [
    buttons(body.players, { class: "players" }),
    paragraph(body.text, "hint"),
    html("div", { class: "grid", dir: "ltr" }, body.grid.map((each) => group(each))),
    html("p", { class: "note", role: "status" }, body.note || "\u00a0"),
    paragraph(body.keys_text, "hint"),
    buttons(body.keys, {
      class: "answers",
      role: "group",
      "aria-label": body.keys_text,
      "data-count": body.keys.length,
    }),
  ];
}

function Invitation({ headline, text, url, modules }) {
  const link = html("a", { class: "link", href: url, dir: "ltr" }, url);
  return [html("h2", { class: "primary" }, headline), qrCode(modules), paragraph(text, "hint"), link];
}

function outline({ points, label, tone }) {
  const middle = (axis) => `${100 * points.reduce((sum, point) => sum + point[axis], 0) / points.length}%`;
  const at = { x: middle(0), y: middle(1) };
  return svg(
    "g",
    { class: tone },
    loop(points),
    label && [svg("circle", { cx: at.x, cy: at.y, r: 13 }), svg("text", { ...at, dy: 6 }, label)],
  );
}

function loop(points) {
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, svg("polygon", { points: points.join(" ") }));
}

export function isCloseUp({ crop }) {
  return Boolean(crop) && crop.join() !== "0,0,1,1";
}

function Aim(body) {
  const handles = body.handles || [];
  const boards = handles.filter((_, at) => at % 4 === 0).map((_, at) => handles.slice(4 * at, 4 * at + 4));
  const handle = ([x, y], at) =>
    svg("circle", {
      class: "handle",
      cx: `${100 * x}%`,
      cy: `${100 * y}%`,
      r: 18,
      "data-handle": at,
      role: "img",
      "aria-label": word("corner"),
    });
  return [
    html(
      "div",
      { class: isCloseUp(body) ? "finder close-up" : "finder" },
      html("div", { "data-kept": "picture", role: "img", "aria-label": word("picture") }),
      svg(
        "svg",
        { class: "over" },
        (body.outlines || []).map(outline),
        svg("g", { class: "primary" }, boards.map(loop)),
        handles.map(handle),
      ),
    ),
    html("h2", { class: body.tone }, body.headline),
    paragraph(body.text, "text"),
    sketch(body.drawing, BOARD),
  ];
}

function Results({ headline, cards, lines: figures, chart: graph, note, choices }) {
  const line = ([label, ...values]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      values.map((value, at) => html("td", { "data-seat": cards[at].seat }, value)),
    );
  const walls = cards[0].drawing && html("div", { class: "walls" }, cards.map(card));
  const names = cards.map(({ name, seat }) => html("th", { scope: "col", "data-seat": seat }, name));
  return [
    headline && html("h2", { class: "primary winner" }, headline),
    choices && sketch(graph, 40),
    buttons(choices, { class: "choices wordy" }),
    note && html("p", { class: "note" }, note),
    walls,
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, html("td"), names)),
      html("tbody", {}, figures.map(line)),
    ),
    !choices && sketch(graph, 40),
  ];
}

export const BODIES = { Scores, Prompt, Rows, Picker, Pad, Invitation, Aim, Results };

// What a screen reader is told when the page changes by itself.
export function gist({ header, body, banner, own }) {
  const words = [own && own.call, banner && banner.text, header.title, body.headline, body.last_move, body.text];
  return words.filter(Boolean).join(". ");
}
