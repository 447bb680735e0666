// The browser's own voice. It is off until asked for, since a table of phones must not all talk at once.

import { html, svg } from "./dom.js";
import { keep, kept, page, word } from "./state.js";

const synthesis = globalThis.speechSynthesis;
if (synthesis) synthesis.getVoices(); // some browsers load them only when first asked

// After a reload, WebKit is silent until it has been asked to speak under a finger.
addEventListener("click", () => synthesis && kept.voice && synthesis.speak(new SpeechSynthesisUtterance("")), {
  once: true,
  capture: true,
});

// False if the browser has voices, and none of them for the page's language. One that needs no network is preferred.
export function say(text) {
  if (!synthesis || !kept.voice) return true;
  const voices = synthesis.getVoices();
  const fitting = voices.filter((voice) => voice.lang.toLowerCase().split(/[-_]/)[0] === page.language);
  if (voices.length && !fitting.length) return false;
  const utterance = new SpeechSynthesisUtterance(text);
  const local = fitting.filter((voice) => voice.localService);
  utterance.lang = page.language;
  if (local.length) utterance.voice = local.find((voice) => voice.default) || local[0];
  if (synthesis.pending) synthesis.cancel(); // never a backlog
  synthesis.speak(utterance);
  return true;
}

// It speaks at once, since a phone lets a page speak only after it has done so under a finger.
export function toggleVoice() {
  synthesis.cancel();
  keep({ voice: kept.voice ? "" : "1" });
  const spoke = say(word("voice-on"));
  if (!spoke) keep({ voice: "" });
  return spoke;
}

export function voiceButton() {
  const waves = kept.voice ? "M15 9q2.5 3 0 6M18 6q5 6 0 12" : "M16 9l6 6M22 9l-6 6";
  return synthesis && html(
    "button",
    {
      type: "button",
      class: "key plain voice",
      "data-voice": true,
      "aria-label": word("voice"),
      "aria-pressed": String(Boolean(kept.voice)),
    },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: `M3 9h4l5-4v14l-5-4H3z${waves}` })),
  );
}
