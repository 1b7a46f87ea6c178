// Builds dist/. With names as arguments, as in `node scripts/build.mjs cli`, only those bundles.
// --no-types leaves out the library's declarations, which take the longest.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { saveBytecode } from './bytecode.mjs';
import { compileKernels } from './kernels.mjs';
import { writeNotices } from './notices.mjs';
import { root } from './run.mjs';

/** These modules hold only large libraries. As files of their own, they cost nothing until they are needed. */
const LIBRARIES = {
  libraries: 'src/core/formats/binary/libraries.ts',
  charsets: 'src/core/formats/csv/charsets.ts',
};
const librariesApart = {
  name: 'libraries-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/(libraries|charsets)$/ }, ({ path }) => ({
      path: `${path}.js`,
      external: true,
    })),
};

/** jschardet goes on to name the text's language, for which it unpacks 23 MB of models. We read only the encoding. */
const withoutLanguages = {
  name: 'without-languages',
  setup: ({ onLoad }) =>
    onLoad({ filter: /jschardet.build.pipeline.language\.js$/ }, () => ({
      contents: 'export const fillLanguages = (bytes, results) => results;',
    })),
};

const node = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['vscode'],
  plugins: [librariesApart, withoutLanguages],
  supported: { 'dynamic-import': false },
};
const browser = { platform: 'browser', format: 'iife', target: 'es2022', minify: true };

const BUNDLES = {
  cli: { ...node, entryPoints: ['src/cli/main.ts'] },
  index: { ...node, entryPoints: ['src/node/index.ts'] },
  python: { ...node, entryPoints: ['src/python/main.ts'] },
  'task-thread': { ...node, entryPoints: ['src/node/task-thread.ts'] },
  extension: { ...node, entryPoints: ['src/extension/extension.ts'] },
  'analysis-worker': { ...node, entryPoints: ['src/worker/analysis-worker.ts'] },
  'lab-worker': { ...node, entryPoints: ['src/worker/lab-worker.ts'] },
  libraries: { ...node, entryPoints: [LIBRARIES.libraries] },
  charsets: { ...node, entryPoints: [LIBRARIES.charsets] },
  panel: { ...browser, entryPoints: ['webview/panel.tsx'] },
  report: { ...browser, entryPoints: ['webview/report.tsx'] },
  monitor: { ...browser, entryPoints: ['webview/monitor/panel.tsx'] },
  lab: { ...browser, entryPoints: ['webview/lab/main.tsx'] },
};

/** These start with every run, so each is a function in NAME.code.js, which a launcher in NAME.js calls. */
const LAUNCHED = ['cli', 'python', 'task-thread', 'charsets'];

async function bundle(name) {
  const common = { absWorkingDir: root, bundle: true, outfile: `dist/${name}.js`, logLevel: 'warning' };
  const own = { ...common, loader: { '.wasm': 'binary' }, metafile: true, ...BUNDLES[name] };
  if (!LAUNCHED.includes(name)) return build(own);
  const outfile = `dist/${name}.code.js`;
  const wrapper = { banner: { js: '(function (require, module, __dirname) {' }, footer: { js: '})' } };
  const result = await build({ ...own, ...wrapper, outfile });
  saveBytecode(join(root, outfile));
  const banner = { js: name === 'cli' ? '#!/usr/bin/env node' : '' };
  await build({ ...common, ...node, entryPoints: ['src/node/launcher.ts'], banner });
  return result;
}

const { values, positionals: named } = parseArgs({
  options: { 'no-types': { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = named.find((name) => !Object.hasOwn(BUNDLES, name));
if (unknown) throw new Error(`No bundle is named ${unknown}. There are ${Object.keys(BUNDLES).join(', ')}.`);

await compileKernels();
const bundling = Promise.all(
  (named.length > 0 ? [...new Set([...named, ...Object.keys(LIBRARIES)])] : Object.keys(BUNDLES)).map(bundle),
).catch((error) => {
  // esbuild has already shown what does not compile.
  if (!error.errors) throw error;
  process.exit(1);
});
if (named.length > 0) await bundling;
else {
  const declaring = values['no-types']
    ? null
    : import('./declarations.mjs').then(({ writeDeclarations }) => writeDeclarations());
  const [results] = await Promise.all([bundling, declaring]);
  writeNotices(results.map(({ metafile }) => metafile));
}
