// Preloaded into a timed process, to print its peak resident memory in MiB, and its CPU time, as it ends.
if (require('node:worker_threads').isMainThread) {
  process.once('exit', () => {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    console.error(
      JSON.stringify({ peakMiB: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 }),
    );
  });
}
