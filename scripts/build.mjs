// Builds dist/. With names as arguments, as in `node scripts/build.mjs cli`, only those bundles.
import { build } from 'esbuild';
import { fileURLToPath } from 'node:url';
import { compileKernels } from './kernels.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const node = { platform: 'node', format: 'cjs', target: 'node20', external: ['vscode'] };
const browser = { platform: 'browser', format: 'iife', target: 'es2022', minify: true };

const BUNDLES = {
  cli: { ...node, entryPoints: ['src/cli/main.ts'] },
  index: { ...node, entryPoints: ['src/node/index.ts'] },
  'task-thread': { ...node, entryPoints: ['src/node/task-thread.ts'] },
  extension: { ...node, entryPoints: ['src/extension/extension.ts'] },
  'analysis-worker': { ...node, entryPoints: ['src/worker/analysis-worker.ts'] },
  'lab-worker': { ...node, entryPoints: ['src/worker/lab-worker.ts'] },
  panel: { ...browser, entryPoints: ['webview/panel.ts'] },
  report: { ...browser, entryPoints: ['webview/report.ts'] },
  lab: { ...browser, entryPoints: ['webview/lab/main.ts'] },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BUNDLES);
await compileKernels();
await Promise.all(
  wanted.map((name) =>
    build({
      absWorkingDir: root,
      bundle: true,
      outfile: `dist/${name}.js`,
      loader: { '.wasm': 'binary' },
      logLevel: 'warning',
      ...BUNDLES[name],
    }),
  ),
);
