// Builds, then runs every tier of tests. With --no-skips, a skipped test is a failed one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { hasPython, python } from '../test/support/python.mjs';
import { hasShared } from '../test/support/shared.mjs';
import { readJson, root, runNode } from './run.mjs';
import { editorTally, pytestTally, summarize, vitestTally } from './tally.mjs';

const { values } = parseArgs({ options: { 'no-skips': { type: 'boolean' } } });

/** Shows a program's output as it comes, and also gives it. */
async function watch(program, ...args) {
  const child = spawn(program, args, { cwd: root, stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk)).pipe(process.stdout);
  const [status] = await once(child, 'close');
  return { status, output };
}

async function runVitest() {
  const results = join(root, '.cache', `vitest-${process.pid}.json`);
  mkdirSync(dirname(results), { recursive: true });
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${results}`];
  const { status } = await watch(process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...reporters);
  const tally = vitestTally(status, existsSync(results) ? readJson(results) : undefined);
  rmSync(results, { force: true });
  if (tally.skipped > 0 && !hasShared) {
    console.log(
      'Tests on public tables were skipped: they need the folder ../shared/data beside the checkout.',
    );
  }
  return tally;
}

async function runPytest() {
  console.log('\nPython tests');
  if (!hasPython('pytest', 'pyarrow', 'pandas')) return { passed: 0, failed: 0, skipped: 1 };
  const { status, output } = await watch(python, '-m', 'pytest', '-q', '-rsfE', '--color=no', 'python');
  return pytestTally(status, output);
}

runNode('scripts/build.mjs');
const tallies = [await runVitest(), await runPytest()];
console.log('\nEditor tests');
const { status, output } = await watch(process.execPath, 'test/editor/run.mjs');
tallies.push(editorTally(status, output));

const { text, failed } = summarize(tallies, { skipsFail: values['no-skips'] });
console.log(`\n${text}`);
process.exitCode = failed ? 1 : 0;
