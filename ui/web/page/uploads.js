// Sending photos and backups.

import { jpeg } from "./jpeg.js";
import { post, Refusal, sleep } from "./link.js";
import { address, word } from "./state.js";
import { failed, root, trouble } from "./trouble.js";

const AGAIN_MS = 3000;
const PHOTO_SIDE = 4096;
const SECONDS = 120;
const PASSING = [408, 429, 503];

// A file that is sent by reference fails if its date moves meanwhile, as on Android's Drive.
const bytesOf = (file) => new Response(file).arrayBuffer();
const send = (route, bytes) => post(address(route), bytes, "application/octet-stream", SECONDS);

// A photo goes as it is, unless it is larger than the table needs. Chrome cannot decode HEIC, but the table can.
async function prepared(bytes) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([bytes]));
  try {
    await image.decode();
    return Math.max(image.width, image.height) > PHOTO_SIDE && await jpeg(image, PHOTO_SIDE, 0.92) || bytes;
  } catch {
    return bytes;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

async function sendPhoto(bytes) {
  const say = (key) => root.inert || trouble(word(key), false, 1000 * SECONDS);
  say("reading");
  for (;;) {
    try {
      return await send("photo", bytes);
    } catch (error) {
      if (error instanceof Refusal && !PASSING.includes(error.status)) throw error;
    }
    say("sending-again");
    await sleep(AGAIN_MS);
  }
}

// One that is refused does not hold up the rest. A name says nothing of when it was taken.
async function sendPhotos(files) {
  const problems = [];
  for (const file of files.sort((a, b) => a.lastModified - b.lastModified)) {
    await bytesOf(file).then(prepared).then(sendPhoto).catch((error) => {
      const cause = error instanceof Refusal ? error.message : word("not-sent");
      problems.push(files.length > 1 ? `\u2068${file.name}\u2069: ${cause}` : cause);
    });
  }
  trouble(problems.join(" "), false, 6000 * problems.length);
}

function sendBackup([file]) {
  return bytesOf(file).then((bytes) => send("restore", bytes)).then((response) => response.json())
    .then(({ message }) => trouble(message)).catch(failed);
}

// The inputs are in the document, since WebKit may collect a loose one while its picker is open.
let queue = Promise.resolve();
for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) queue = queue.then(() => (input.id === "restore" ? sendBackup : sendPhotos)(files));
  });
}
