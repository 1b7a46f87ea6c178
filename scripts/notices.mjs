import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './run.mjs';

const RULE = `\n\n${'-'.repeat(80)}\n\n`;

/** The folder of the package that a bundled file came from. The kernels hold AssemblyScript's runtime. */
function packageOf(input) {
  if (input.endsWith('.wasm')) return 'node_modules/assemblyscript';
  return /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
}

function licenceOf(folder) {
  const { name, version, license, author } = readJson(join(folder, 'package.json'));
  const texts = readdirSync(join(root, folder))
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(root, folder, file), 'utf8').trim());
  const holder = author?.name ?? author ?? 'its authors';
  // A build of a C library for WebAssembly, which ships only its wrapper's licence.
  if (name === '@foxglove/wasm-lz4')
    texts.push('It holds the LZ4 library, copyright Yann Collet, under the BSD 2-Clause licence.');
  return {
    title: `${name} ${version} (${license})`,
    text: texts.join('\n\n') || `Copyright ${holder}. The package names its licence and ships no text of it.`,
  };
}

/** Writes the licence of every package with code in the bundles; packages that share a text share its entry. */
export function writeNotices(metafiles) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) =>
      Object.keys(output.inputs).filter((input) => output.inputs[input].bytesInOutput > 0),
    );
  const titlesByText = new Map();
  for (const folder of [...new Set(inputs.map(packageOf))].filter(Boolean).sort()) {
    const { title, text } = licenceOf(folder);
    titlesByText.set(text, [...(titlesByText.get(text) ?? []), title]);
  }
  const entries = [...titlesByText].map(([text, titles]) => `${titles.join('\n')}\n\n${text}`);
  const preface = 'The files in this folder include code from these packages, under these terms.';
  writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), `${[preface, ...entries].join(RULE)}\n`);
}
