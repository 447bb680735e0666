// A video's frame or a picture as a JPEG.

import { html } from "./dom.js";

let encoder = null;

export async function jpeg(source, longest, quality) {
  const frame = await createImageBitmap(source);
  const scale = Math.min(1, longest / Math.max(frame.width, frame.height));
  const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * scale));
  if (!globalThis.OffscreenCanvas) { // Safari before 16.4, which does not wait for idle time
    const canvas = html("canvas", { width, height });
    canvas.getContext("2d").drawImage(frame, 0, 0, width, height);
    frame.close();
    return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
  }
  const { port1, port2 } = new MessageChannel();
  encoder = encoder || new Worker("encoder.js");
  encoder.postMessage({ frame, width, height, quality }, [frame, port2]);
  return new Promise((resolve) => port1.onmessage = ({ data }) => resolve(data)).finally(() => port1.close());
}
