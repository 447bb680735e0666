// The phone's live camera, and the picture from the table's own.

import { stayAwake } from "./awake.js";
import { html } from "./dom.js";
import { jpeg } from "./jpeg.js";
import { post, Refusal, request, sleep, within } from "./link.js";

const FRAME_MS = 200;
const FRAME_SIDE = 2304;
const PREVIEW_MS = 300;
const WANTED = { width: { ideal: 2304 }, height: { ideal: 1728 }, frameRate: { ideal: 15 } };

function close(stream) {
  for (const track of stream ? stream.getTracks() : []) track.stop();
}

// Android may give its wide-angle lens for the back camera. Its main one has the lowest number, as in
// "camera2 0, facing back", and the names show only once a camera is open.
async function mainCamera() {
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
  const back = { facingMode: { ideal: "environment" } };
  const stream = await open(back);
  const [main] = (await navigator.mediaDevices.enumerateDevices())
    .filter(({ label }) => /\d, facing back/.test(label))
    .sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));
  if (!main || main.label === stream.getVideoTracks()[0].label) return stream;
  close(stream);
  return open({ deviceId: { exact: main.deviceId } }).catch(() => open(back));
}

export class Filming {
  video = Object.assign(html("video", { playsinline: true, "aria-hidden": "true" }), { muted: true });
  #stream = null;

  constructor(address) {
    this.address = address;
    // A phone that slept, or took a call, may have had its camera taken away.
    document.addEventListener("visibilitychange", () => {
      if (this.on && !document.hidden && !this.#stream.active) this.start().catch(() => {});
    });
  }

  get on() {
    return this.#stream !== null;
  }

  // Resolves to whether the screen will stay awake.
  async start() {
    const stream = await mainCamera();
    close(this.#stream);
    this.#stream = this.video.srcObject = stream;
    this.send(stream);
    return stayAwake("filming", true);
  }

  stop() {
    close(this.#stream);
    stayAwake("filming", false);
    this.#stream = this.video.srcObject = null;
    this.video.remove();
  }

  // One frame at a time, so that a slow network gets fewer and never stale ones. A frozen picture is not sent.
  async send(stream) {
    const [track] = stream.getVideoTracks();
    while (this.#stream === stream) {
      const due = sleep(FRAME_MS);
      if (this.video.paused) this.video.play().catch(() => {});
      else if (this.video.videoWidth && !document.hidden && stream.active && !track.muted) {
        await jpeg(this.video, FRAME_SIDE, 0.85).then((frame) => frame && post(this.address(), frame, "image/jpeg", 5))
          .catch((error) => error instanceof Refusal || sleep(500));
      }
      await due;
    }
  }
}

export class Preview {
  image = html("canvas", { class: "blank" });
  #part = { crop: [0, 0, 1, 1], turns: 0 };

  constructor() {
    this.watch();
  }

  // The last picture goes at once if it was of another part, or has not been on the page.
  show({ crop = [0, 0, 1, 1], turns = 0 }) {
    const other = crop.some((side, at) => Math.abs(side - this.#part.crop[at]) > 0.1);
    if (other || !this.image.isConnected) this.image.className = "blank";
    this.#part = { crop, turns };
  }

  draw(whole) {
    const { crop: [left, top, right, bottom], turns } = this.#part;
    const [width, height] = [(right - left) * whole.width, (bottom - top) * whole.height];
    [this.image.width, this.image.height] = turns % 2 ? [height, width] : [width, height];
    const pen = this.image.getContext("2d");
    pen.translate(this.image.width / 2, this.image.height / 2);
    pen.rotate(-turns * Math.PI / 2);
    pen.drawImage(whole, -left * whole.width - width / 2, -top * whole.height - height / 2);
    whole.close();
    this.image.className = "";
  }

  async watch() {
    for (;;) {
      await sleep(PREVIEW_MS);
      if (!this.image.isConnected || document.hidden) continue;
      await request("picture", { signal: within(5) }).then((response) => response.blob())
        .then((blob) => createImageBitmap(blob)).then((whole) => this.draw(whole))
        .catch(() => this.image.className = "blank");
    }
  }
}
