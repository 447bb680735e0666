// Keeps the screen on for as long as somebody wants it. Only a secure page can.

const wanted = new Set();
let lock = null;

async function hold() {
  if (wanted.size && navigator.wakeLock && (!lock || lock.released)) {
    lock = await navigator.wakeLock.request("screen").catch(() => null);
  }
  if (!wanted.size && lock) lock.release();
  return Boolean(lock);
}

// Resolves to whether the screen will stay on.
export function stayAwake(reason, on) {
  wanted[on ? "add" : "delete"](reason);
  return hold();
}

document.addEventListener("visibilitychange", () => document.hidden || hold());
