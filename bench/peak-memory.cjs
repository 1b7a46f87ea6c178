// Preloaded into a timed process, to print its peak resident memory in MiB as it ends.
if (require('node:worker_threads').isMainThread) {
  process.once('exit', () =>
    console.error(JSON.stringify({ peakMiB: process.resourceUsage().maxRSS / 1024 })),
  );
}
