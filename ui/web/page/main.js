// Shows whatever view the table sends, and sends back what is touched. It knows nothing of the game.

import { BODIES, button, gist, isCloseUp } from "./bodies.js";
import { Filming, prepared, Preview } from "./camera.js";
import { html, update } from "./dom.js";
import { sketch } from "./drawing.js";
import { Link, post, Refusal, request } from "./link.js";
import { arrival, keep, kept, page, view, word } from "./state.js";
import { say, toggleVoice, voiceButton } from "./voice.js";

const TROUBLE_MS = 7000;
const SETTLE_MS = 350; // a finger that was already on its way must not land on what somebody else has brought up
const OWN_DOING_MS = 600;

const root = document.getElementById("page");
const address = (path) => `${path}?${new URLSearchParams({ page: view.page ?? "", language: page.language })}`;
const filming = new Filming(() => address("frame"));
const preview = new Preview();
const link = new Link(viewsAddress, received, (text) => trouble(text, true));
let lastTap = -Infinity;
let troubleTimer = 0;
let sending = Promise.resolve();

function viewsAddress() {
  return "views?" + new URLSearchParams({
    page: view.page ?? "",
    language: kept.language ?? "",
    prefers: navigator.languages.join(","),
    place: kept.place ?? "",
    name: kept.name ?? "",
    secure: navigator.mediaDevices ? "1" : "",
    filming: filming.on ? "1" : "",
    open: view.page ? "" : arrival.open ?? "",
  });
}

function trouble(text, offline = false, ms = TROUBLE_MS) {
  clearTimeout(troubleTimer);
  document.getElementById("trouble").textContent = text;
  root.inert = offline;
  if (text && !offline) troubleTimer = setTimeout(trouble, ms, "");
}

function failed(error) {
  if (!root.inert) trouble(error instanceof Refusal ? error.message : word("not-sent"));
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
  if (view.own) keep({ place: String(view.own.place ?? ""), name: view.own.name ?? "" });
  if (!view.own?.filming && (before.own?.filming || message.page)) filming.stop();
  show();
  if (view.kind !== before.kind) arrive(ownDoing);
  if (before.kind && !ownDoing && (message.body || message.actions) && view.body.type !== "Aim") settle();
  if (view.own?.call && before.own && !before.own.call) call();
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
    { class: "bar", "data-seat": view.own?.seat },
    view.own && button(view.own.button),
    filming.on && (view.body.type !== "Aim" || isCloseUp(view.body)) && html("div", { "data-kept": "thumbnail" }),
    html("span", { class: `lamp ${lamp_tone}` }, lamp),
    voiceButton(),
    html("button", { type: "button", class: "key plain", lang: other, "data-language": other }, page.languages[other]),
  );
}

function notices() {
  const { id, text, tone } = view.banner ?? {};
  const kind = { class: `banner ${tone}` };
  return html(
    "div",
    { class: "notices" },
    text && (id ? html("button", { type: "button", ...kind, "data-tap": id }, text) : html("p", kind, text)),
    view.own?.call && html("p", { class: "call", "data-seat": view.own.seat }, view.own.call),
  );
}

function show() {
  const { header, body, actions, own } = view;
  document.body.className = own ? "player" : "watcher";
  document.title = `${own?.call ?? header.title} · Azul`;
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
  preview.crop = isCloseUp(body) ? body.crop : null;
  const picture = filming.on && !isCloseUp(body) ? filming.video : preview.image;
  for (const [name, shown] of [["picture", picture], ["thumbnail", filming.video]]) {
    const finder = root.querySelector(`[data-kept=${name}]`);
    if (finder && finder.firstChild !== shown) finder.replaceChildren(shown);
  }
}

// Another page has come up.
function arrive(ownDoing) {
  scrollTo(0, 0);
  const entry = root.querySelector("input");
  if (ownDoing) (entry ?? root.querySelector("h1")).focus({ preventScroll: true });
  entry?.select();
}

function settle() {
  root.classList.add("settling");
  setTimeout(() => root.classList.remove("settling"), SETTLE_MS);
}

function call() {
  if (!filming.on && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 80, 120]);
}

// Touches. Each names the view that it was made on, and none is ever sent twice.

function send(command, serial = view.serial) {
  const [to, body] = [address("command"), JSON.stringify({ ...command, serial })];
  lastTap = performance.now();
  sending = sending.then(() => post(to, body, "application/json", 5)).catch(failed);
}

const DEVICE = {
  "take-photo": () => document.getElementById("take-photo").click(),
  "choose-photos": () => document.getElementById("choose-photos").click(),
  restore() {
    const input = html("input", { type: "file", accept: ".zip,application/zip" });
    input.addEventListener("change", () => {
      post(address("restore"), input.files[0], "application/octet-stream", 120).then((response) => response.json())
        .then(({ message }) => trouble(message)).catch(failed);
    });
    input.click();
  },
  secure() {
    const carried = new URLSearchParams({ ...kept, language: page.language, open: "camera" });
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

let pressed = null; // what lay under the finger when it came down
const tapped = (target) => target.closest("[data-tap]") ?? target.closest(".card")?.querySelector(".head[data-tap]");

function tap(target, serial) {
  const { tap: id, does } = target.dataset;
  const text = root.querySelector("input")?.value;
  if (does) DEVICE[does](id);
  else if (!target.disabled) send({ tap: id, text }, serial);
}

root.addEventListener("click", (event) => {
  const language = event.target.closest("[data-language]")?.dataset.language;
  const [target, down] = [tapped(event.target), event.detail ? pressed : null];
  pressed = null;
  if (event.target.closest("[data-voice]")) {
    if (!toggleVoice()) trouble(word("no-voice"));
    show();
  } else if (language) {
    keep({ language });
    lastTap = performance.now();
    link.connect();
  } else if (target && (!down?.id || down.id === target.dataset.tap)) tap(target, down?.serial);
});

root.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input") && !event.isComposing) {
    root.querySelector("nav .primary")?.click();
  }
  if (["Enter", " "].includes(event.key) && event.target.matches("rect[data-tap]")) {
    event.preventDefault();
    tap(event.target);
  }
});

root.addEventListener("pointerdown", (event) => {
  pressed = { id: tapped(event.target)?.dataset.tap, serial: view.serial };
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

// Photos go one at a time, and one that is refused does not hold up the rest. The boards tell their order.
async function upload(files) {
  const problems = [];
  for (const file of files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
    trouble(word("reading"), false, 120000);
    try {
      await post(address("photo"), await prepared(file), "application/octet-stream", 120);
    } catch (error) {
      const cause = error instanceof Refusal ? error.message : word("not-sent");
      problems.push(files.length > 1 ? `\u2068${file.name}\u2069: ${cause}` : cause);
    }
  }
  trouble(problems.join(" "), false, 6000 * problems.length);
}

let uploading = Promise.resolve();
for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    uploading = uploading.then(() => upload(files));
  });
}

// The words come first, so that even a refusal can be read.
request(viewsAddress().replace("views", "words")).then((response) => response.json()).then(speak).catch(() => {})
  .then(() => link.connect());
