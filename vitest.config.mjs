import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { compileKernels } from './scripts/kernels.mjs';

await compileKernels();

/** The same import of a .wasm file's bytes that esbuild's binary loader gives the build. */
const wasmBytes = {
  name: 'wasm-bytes',
  enforce: 'pre',
  load: (id) =>
    id.endsWith('.wasm')
      ? `export default new Uint8Array(Buffer.from('${readFileSync(id, 'base64')}', 'base64'));`
      : null,
};

export default defineConfig({
  plugins: [wasmBytes],
  test: {
    include: ['test/{unit,cli}/**/*.test.{js,mjs,ts}'],
    server: { deps: { inline: [/\.wasm$/] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
  },
});
