// A worker that encodes pictures. Chromium's own thread would do it only when idle, on Android up to 4 s later.

addEventListener("message", async ({ data: { frame, width, height, quality }, ports: [reply] }) => {
  const canvas = new OffscreenCanvas(width, height);
  const pen = Object.assign(canvas.getContext("2d", { alpha: false }), { imageSmoothingQuality: "high" });
  pen.drawImage(frame, 0, 0, width, height);
  frame.close();
  reply.postMessage(await canvas.convertToBlob({ type: "image/jpeg", quality }).catch(() => null));
});
