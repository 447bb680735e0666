// The phone's camera, live or a photo at a time, and the picture from the table's own.

import { html } from "./dom.js";
import { post, Refusal, request } from "./link.js";

const FRAME_MS = 200;
const FRAME_SIDE = 2304;
const PREVIEW_MS = 300;
const PHOTO_SIDE = 4096;
const WANTED = {
  facingMode: { ideal: "environment" },
  width: { ideal: 2304 },
  height: { ideal: 1728 },
  frameRate: { ideal: 15 },
};

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function jpeg(source, width, height, longest, quality, canvas = document.createElement("canvas")) {
  const scale = Math.min(1, longest / Math.max(width, height));
  const size = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const pen = canvas.getContext("2d", { alpha: false });
  pen.imageSmoothingQuality = "high";
  pen.drawImage(source, 0, 0, ...size);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
}

// A photo goes as it is, unless it is larger than the table needs or of a kind that only the phone may know.
export async function prepared(file) {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    if (file.type === "image/jpeg" && Math.max(width, height) <= PHOTO_SIDE) return file;
    return await jpeg(image, width, height, PHOTO_SIDE, 0.92) ?? file;
  } catch {
    return file; // the table says what is wrong with it
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export class Filming {
  video = Object.assign(html("video", { playsinline: true, "aria-hidden": "true" }), { muted: true });
  #stream = null;
  #awake = null;

  constructor(address) {
    this.address = address;
    document.addEventListener("visibilitychange", () => this.on && !document.hidden && this.#wake());
  }

  get on() {
    return this.#stream !== null;
  }

  // Resolves to whether the screen will stay awake.
  async start() {
    const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    this.stop();
    this.#stream = this.video.srcObject = stream;
    this.video.play().catch(() => {});
    this.#send(stream);
    return this.#keepAwake();
  }

  stop() {
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#awake?.release();
    this.#stream = this.#awake = this.video.srcObject = null;
    this.video.remove();
  }

  // A phone that slept, or took a call, may have had its camera taken away.
  #wake() {
    if (!this.#stream.active) return this.start().catch(() => {});
    this.video.play().catch(() => {});
    this.#keepAwake();
  }

  async #keepAwake() {
    this.#awake = await navigator.wakeLock?.request("screen").catch(() => null);
    return Boolean(this.#awake);
  }

  // One frame at a time, so that a slow network gets fewer and never stale ones. A frozen picture is not sent.
  async #send(stream) {
    const canvas = document.createElement("canvas");
    const [track] = stream.getVideoTracks();
    while (this.#stream === stream) {
      const due = sleep(FRAME_MS);
      const { videoWidth: width, videoHeight: height, paused } = this.video;
      if (paused) this.video.play().catch(() => {});
      else if (width && !document.hidden && stream.active && !track.muted) {
        const frame = await jpeg(this.video, width, height, FRAME_SIDE, 0.85, canvas);
        await post(this.address(), frame, "image/jpeg", 5).catch((error) => error instanceof Refusal || sleep(500));
      }
      await due;
    }
  }
}

async function cropped(picture, [left, top, right, bottom]) {
  const whole = await createImageBitmap(picture);
  const { width, height } = whole;
  const part = await createImageBitmap(
    whole,
    left * width,
    top * height,
    (right - left) * width,
    (bottom - top) * height,
  );
  whole.close();
  return jpeg(part, part.width, part.height, PHOTO_SIDE, 0.92).finally(() => part.close());
}

export class Preview {
  image = html("img", { alt: "" });
  #crop = null;

  // The part to show, or null for all. The last picture was of another part, so it goes at once.
  set crop(crop) {
    if (Boolean(crop) !== Boolean(this.#crop)) this.image.removeAttribute("src");
    this.#crop = crop;
  }

  constructor() {
    this.#watch();
  }

  async #watch() {
    for (;;) {
      await sleep(PREVIEW_MS);
      if (!this.image.isConnected || document.hidden) continue;
      const picture = await request("picture", { signal: AbortSignal.timeout?.(5000) })
        .then((response) => response.blob()).then((blob) => this.#crop ? cropped(blob, this.#crop) : blob)
        .catch(() => null);
      const old = this.image.src;
      if (picture?.size) this.image.src = URL.createObjectURL(picture);
      else this.image.removeAttribute("src");
      URL.revokeObjectURL(old);
    }
  }
}
