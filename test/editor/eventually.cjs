const { setTimeout: sleep } = require('node:timers/promises');

/** Milliseconds to wait for anything: long, since the machine may be busy. */
const PATIENCE = Number(process.env.EDITOR_PATIENCE_MS ?? 90_000);

/** Repeats `check` until it returns without throwing, and gives its result. */
async function eventually(check) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

module.exports = { PATIENCE, eventually };
