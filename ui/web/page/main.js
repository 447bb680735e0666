// Shows whatever view the table sends, and sends back what is touched. It knows nothing of the game.

import { stayAwake } from "./awake.js";
import { BODIES, button, gist, isCloseUp } from "./bodies.js";
import { Filming, Preview } from "./camera.js";
import { html, update } from "./dom.js";
import { sketch, travel } from "./drawing.js";
import * as fumbles from "./fumbles.js";
import { Link, post, request } from "./link.js";
import { address, arrival, keep, keepInTab, kept, page, tab, view, word } from "./state.js";
import { failed, hint, root, trouble } from "./trouble.js";
import "./uploads.js";
import { say, toggleVoice, voiceButton } from "./voice.js";

const OWN_DOING_MS = 600;

const filming = new Filming(() => address("frame"));
const preview = new Preview();
const link = new Link(viewsAddress, received, (text) => trouble(text, true));
const ownOf = ({ own }) => own || {};
let lastTap = -Infinity;
let lastMove = "";
let sending = Promise.resolve();

function viewsAddress() {
  return "views?" + new URLSearchParams({
    page: view.page || tab.page || "",
    language: kept.language || "",
    prefers: navigator.languages.join(","),
    place: kept.place || "",
    name: kept.name || "",
    secure: navigator.mediaDevices ? "1" : "",
    filming: filming.on ? "1" : "",
    open: view.page ? "" : arrival.open || "",
  });
}

// Showing

function speak(words) {
  Object.assign(page, words);
  document.documentElement.lang = page.language;
  document.documentElement.dir = page.right_to_left ? "rtl" : "ltr";
}

function received(message) {
  if (message.moved) return location.replace(`../${message.moved}/`);
  const before = { ...view };
  if (message.words) speak(message.words);
  if (root.inert) trouble("");
  Object.assign(view, message);
  if (Object.keys(message).every((part) => part === "clocks" || part === "serial")) {
    for (const clock of root.querySelectorAll("[data-clock]")) clock.textContent = view.clocks[clock.dataset.clock];
    return;
  }
  const ownDoing = performance.now() - lastTap < OWN_DOING_MS;
  const [own, ownBefore] = [view, before].map(ownOf);
  keepInTab({ page: view.page });
  if (view.own) keep({ place: own.place === undefined ? "" : String(own.place), name: own.name || "" });
  if (!own.filming && (ownBefore.filming || message.page)) filming.stop();
  if (own.filming && !before.kind) filming.start().then(show, () => trouble(word("camera-refused"))); // a reload
  if (own.place !== ownBefore.place) keepCalling(own.place !== undefined || Boolean(kept.voice));
  show();
  if (view.kind !== before.kind) arrive(ownDoing, !before.kind);
  if (view.body.offer && view.body.last_move !== lastMove && before.kind) travel(root);
  if (view.body.offer) lastMove = view.body.last_move;
  if (before.kind && !ownDoing && (message.body || message.actions) && view.body.type !== "Aim") fumbles.settle();
  fumbles.shown();
  if (own.call && before.own && !ownBefore.call) call();
  if (message.speech && !message.page) say(message.speech.text);
  const news = document.getElementById("news");
  if (news.textContent !== gist(view)) news.textContent = gist(view);
}

function bar() {
  const { lamp, lamp_tone } = view.header;
  const codes = Object.keys(page.languages);
  const other = codes[(codes.indexOf(page.language) + 1) % codes.length];
  return html(
    "div",
    { class: "bar", "data-seat": ownOf(view).seat },
    view.own && button(view.own.button),
    filming.on && (view.body.type !== "Aim" || isCloseUp(view.body)) && html("div", { "data-kept": "thumbnail" }),
    html("span", { class: `lamp ${lamp_tone}` }, lamp),
    voiceButton(),
    html("button", { type: "button", class: "key plain", lang: other, "data-language": other }, page.languages[other]),
  );
}

function notices() {
  const { id, text, tone } = view.banner || {};
  const kind = { class: `banner ${tone}` };
  return html(
    "div",
    { class: "notices" },
    text && (id ? html("button", { type: "button", ...kind, "data-tap": id }, text) : html("p", kind, text)),
    ownOf(view).call && html("p", { class: "call", "data-seat": view.own.seat }, view.own.call),
  );
}

function show() {
  const { header, body, actions, own } = view;
  document.body.className = own ? "player" : "watcher";
  document.title = `${ownOf(view).call || header.title} · Azul`;
  root.dataset.kind = view.kind;
  const title = html(
    "div",
    { class: "title" },
    html("h1", { tabindex: -1 }, header.title),
    sketch(header.drawing, 26),
    html("span", {}, header.subtitle),
  );
  update(root, [
    html("header", {}, bar(), title, notices()),
    html("main", { class: body.type }, BODIES[body.type](body)),
    html("nav", { "aria-label": word("actions"), hidden: !actions.length }, actions.map((action) => button(action))),
  ]);
  preview.show(body);
  const picture = filming.on && !isCloseUp(body) ? filming.video : preview.image;
  for (const [name, shown] of [["picture", picture], ["thumbnail", filming.video]]) {
    const finder = root.querySelector(`[data-kept=${name}]`);
    if (finder && finder.firstChild !== shown) update(finder, [shown]);
  }
}

// Another page has come up.
function arrive(ownDoing, afterReload) {
  scrollTo(0, 0);
  const entry = root.querySelector("input");
  if (entry && afterReload && tab.typed) entry.value = tab.typed;
  else keepInTab({ typed: "" });
  if (ownDoing) (entry || root.querySelector("h1")).focus({ preventScroll: true });
  if (entry) entry.select();
}

function call() {
  if (!filming.on && navigator.vibrate && lastTap > 0) navigator.vibrate([120, 80, 120]);
}

// A locked phone can neither buzz nor speak, so a player's stays on, or else says so once.
async function keepCalling(wanted) {
  if (await stayAwake("calling", wanted) || !wanted || kept.warned) return;
  keep({ warned: "1" });
  trouble(word("stay-awake"));
}

// Touches. Each names the view that it was made on, and none is ever sent twice.

function send(command, serial = view.serial) {
  const [to, body] = [address("command"), JSON.stringify({ ...command, serial })];
  lastTap = performance.now();
  sending = sending.then(() => post(to, body, "application/json", 5)).catch(failed);
}

const DEVICE = {
  secure(id) {
    const carried = new URLSearchParams({ ...kept, language: page.language, open: id });
    location.assign(`https://${location.hostname}:${location.port || 80}${location.pathname}#${carried}`);
  },
  async film(id) {
    try {
      if (!await filming.start()) trouble(word("may-sleep"));
      send({ tap: id });
    } catch {
      trouble(word("camera-refused"));
    }
  },
};

let pressed = {}; // what lay under the finger when it came down

function tapped(target) {
  const card = target.closest(".card");
  return target.closest("[data-tap]") || (card && card.querySelector(".head[data-tap]"));
}

function tap(target, serial) {
  const { tap: id, does } = target.dataset;
  const entry = root.querySelector("input");
  if (does in DEVICE) DEVICE[does](id);
  else if (does) document.getElementById(does).click();
  else if (!target.disabled) send({ tap: id, text: entry ? entry.value : undefined }, serial);
}

root.addEventListener("click", (event) => {
  const language = event.target.closest("[data-language]");
  const [target, down] = [tapped(event.target), event.detail ? pressed : {}];
  pressed = {};
  if (event.target.closest("[data-voice]")) {
    if (!toggleVoice()) trouble(word("no-voice"));
    keepCalling(Boolean(kept.voice) || ownOf(view).place !== undefined);
    show();
  } else if (language) {
    keep({ language: language.dataset.language });
    lastTap = performance.now();
    link.connect();
  } else if (down.id && (!target || down.id !== target.dataset.tap)) {
    hint("too-late");
  } else if (target) {
    if (event.detail) fumbles.tapped(event, target.dataset);
    tap(target, down.serial);
  }
});

root.addEventListener("input", (event) => keepInTab({ typed: event.target.value }));
fumbles.onBack(() => send({ back: true }));

root.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input") && !event.isComposing) {
    root.querySelector("nav .primary").click();
  }
  if (["Enter", " "].includes(event.key) && event.target.matches("rect[data-tap]")) {
    event.preventDefault();
    tap(event.target);
  }
});

root.addEventListener("pointerdown", (event) => {
  const target = tapped(event.target);
  pressed = { id: target && target.dataset.tap, serial: view.serial };
  if (event.target.dataset.handle) drag(event.target, event.pointerId);
});

function drag(handle, pointer) {
  const at = Number(handle.dataset.handle);
  const frame = handle.ownerSVGElement.getBoundingClientRect();
  const share = (value) => Math.min(1, Math.max(0, value));
  const moving = new AbortController();
  handle.setPointerCapture(pointer);
  handle.addEventListener("pointermove", (event) => {
    view.body.handles[at] = [
      share((event.clientX - frame.x) / frame.width),
      share((event.clientY - frame.y) / frame.height),
    ];
    show();
  }, { signal: moving.signal });
  handle.addEventListener("lostpointercapture", () => {
    moving.abort();
    if (view.body.handles) send({ drag: at, to: view.body.handles[at] });
  }, { once: true });
}

// The words come first, so that even a refusal can be read.
request(viewsAddress().replace("views", "words")).then((response) => response.json()).then(speak).catch(() => {})
  .then(() => link.connect());
