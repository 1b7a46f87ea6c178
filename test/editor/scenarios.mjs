// Runs the scenarios of *.browser.mjs files. Such a file's default export maps titles to `async (vs) => {}`,
// where `vs` is what driver.mjs's `launch` gives. Each scenario starts with an empty workspace and no editor
// open, and fails on any console error. A title mapped to a string is skipped for that reason. Files share
// one editor, unless they export `launchOptions`.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launch } from './driver.mjs';

export async function loadScenarios(files) {
  const scenarios = [];
  for (const file of files) {
    const { default: table, launchOptions } = await import(pathToFileURL(file).href);
    for (const [title, run] of Object.entries(table)) {
      scenarios.push({ title: `${basename(file, '.browser.mjs')}: ${title}`, run, launchOptions });
    }
  }
  return scenarios.sort((a, b) => Number(Boolean(a.launchOptions)) - Number(Boolean(b.launchOptions)));
}

/** Calls `record` with `{ title, outcome, detail }` for each scenario. */
export async function runScenarios(scenarios, { extension, out }, record) {
  let vs, launchedWith;
  const close = async () => {
    await vs?.close();
    vs = undefined;
  };
  for (const { title, run, launchOptions } of scenarios) {
    if (typeof run === 'string') {
      record({ title, outcome: 'skipped', detail: run });
      continue;
    }
    if (launchOptions !== launchedWith) await close();
    launchedWith = launchOptions;
    try {
      vs ??= await launch({ extension, out, ...launchOptions });
      const start = Date.now();
      vs.errors.length = 0;
      await run(vs);
      assert.deepEqual(vs.errors, [], 'The console shows errors.');
      await vs.reset();
      record({ title, outcome: 'passed', detail: `${((Date.now() - start) / 1000).toFixed(1)} s` });
    } catch (error) {
      record({ title, outcome: 'failed', detail: [error.stack, ...(vs?.errors ?? [])].join('\n') });
      await vs?.shot(`failed-${title.replace(/\W+/g, '-')}`).catch(() => {});
      // The editor's state is unknown, so the next scenario gets a new one.
      await close();
    }
  }
  await close();
}
