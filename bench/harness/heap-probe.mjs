// Preloaded into a server whose memory is measured. It answers a message with what is in use after a full collection.
process.on("message", () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send(heapUsed + external);
});
