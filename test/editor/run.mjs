// The editor tier: the in-host suite, then every *.browser.mjs on the installed .vsix.
//   node test/editor/run.mjs [--extension VSIX_OR_FOLDER] [--out FOLDER] [WORD…]
// With words, only the scenarios whose "file: title" holds one of them run; "host" names the in-host suite.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { root, runNode } from '../../scripts/run.mjs';
import { findChromium, findCodeServer } from './code-server.mjs';
import { runHostSuite } from './host-suite.mjs';
import { loadScenarios, runScenarios } from './scenarios.mjs';

const HOW_TO_GET_ONE = `To run them, install code-server and Chromium:
  micromamba create -y -p PREFIX -c conda-forge code-server
  apt-get install chromium fonts-dejavu-core
  export CODE_SERVER_PREFIX=PREFIX`;
const MARKS = { passed: '✓', failed: '✗', skipped: '-' };

const here = fileURLToPath(new URL('.', import.meta.url));
const { values, positionals: words } = parseArgs({
  allowPositionals: true,
  options: { extension: { type: 'string' }, out: { type: 'string', default: path.join(root, 'out/editor') } },
});
const isWanted = (title) => words.length === 0 || words.some((word) => title.includes(word));
const counts = { passed: 0, failed: 0, skipped: 0 };

function record({ title, outcome, detail }) {
  counts[outcome]++;
  console.log(`${MARKS[outcome]} ${title}${outcome === 'failed' ? `\n${detail}\n` : ` (${detail})`}`);
}

function packageExtension() {
  const vsix = path.resolve(values.out, 'covshift.vsix');
  fs.mkdirSync(values.out, { recursive: true });
  runNode('scripts/package.mjs', vsix);
  return vsix;
}

const hasCodeServer = Boolean(findCodeServer() && findChromium());
const extension = values.extension ?? packageExtension();
const files = fs.readdirSync(here).filter((name) => name.endsWith('.browser.mjs'));
const loaded = await loadScenarios(files.map((name) => path.join(here, name)));
const scenarios = loaded.filter(({ title }) => isWanted(title));

if (isWanted('host')) {
  const folder = extension.endsWith('.vsix') ? root : path.resolve(extension);
  (await runHostSuite({ extension: folder, out: values.out, hasCodeServer })).forEach(record);
}
if (hasCodeServer) {
  await runScenarios(scenarios, { extension, out: values.out }, record);
} else {
  counts.skipped += scenarios.length;
  console.log(`Skipped the browser-driven editor tests: no editor was found. ${HOW_TO_GET_ONE}`);
}
console.log(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
process.exit(counts.failed > 0 ? 1 : 0);
