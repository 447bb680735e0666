// The line to the table: views come down one long response, and everything else goes up by POST.
// Safari refuses WebSockets under the table's own certificate, so none is used.

import { word } from "./state.js";

const SILENCE_MS = 12000; // the table says something every five seconds
const RETRY_MS = [250, 500, 1000, 2000];
const REFUSED_MS = 5000;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(path, options = {}) {
  const response = await fetch(path, { cache: "no-store", ...options });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error || word("not-sent"), response.status);
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function within(seconds) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), seconds * 1000);
  return stop.signal;
}

export function post(path, body, type, seconds) {
  return request(path, { method: "POST", body, headers: { "Content-Type": type }, signal: within(seconds) });
}

// Keeps connected for as long as the page is in view. Each connection begins with the whole view.
export class Link {
  #stop = null;
  #timer = 0;
  #failures = 0;

  constructor(address, onMessage, onTrouble) {
    Object.assign(this, { address, onMessage, onTrouble });
    document.addEventListener("visibilitychange", () => this.connect());
    addEventListener("online", () => this.connect());
    addEventListener("pageshow", (event) => event.persisted && this.connect());
  }

  async connect() {
    if (this.#stop) this.#stop.abort();
    clearTimeout(this.#timer);
    const stop = this.#stop = new AbortController();
    if (document.hidden) return;
    let refusal = null;
    try {
      await this.listen(stop);
    } catch (error) {
      if (error instanceof Refusal) refusal = error;
      else if (!(error instanceof TypeError || error instanceof DOMException)) console.error(error);
    }
    if (stop !== this.#stop) return;
    stop.abort();
    if (refusal || this.#failures) {
      this.onTrouble(!refusal ? word("offline") : refusal.status === 403 ? word("expired") : refusal.message);
    }
    const wait = refusal ? REFUSED_MS : RETRY_MS[Math.min(this.#failures, RETRY_MS.length - 1)];
    this.#failures += 1;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.connect(), wait);
  }

  async listen(stop) {
    const heard = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => stop.abort(), SILENCE_MS);
    };
    heard();
    const reader = (await request(this.address(), { signal: stop.signal })).body.getReader();
    const decoder = new TextDecoder();
    for (let rest = "";;) {
      const { value, done } = await reader.read();
      if (done || stop !== this.#stop) return;
      heard();
      const messages = (rest + decoder.decode(value, { stream: true })).split("\n\n");
      rest = messages.pop();
      for (const message of messages.filter((each) => each.startsWith("data: "))) {
        this.#failures = 0;
        this.onMessage(JSON.parse(message.slice(6)));
      }
    }
  }
}
