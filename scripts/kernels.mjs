// Compiles each AssemblyScript file in src/kernels to a .wasm beside it, unless that is newer.
import { readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../src/kernels', import.meta.url));
const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Kernels share the parts in the folders beside them, so a change to any source remakes all. */
function lastChange() {
  const sources = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  return Math.max(...sources.map((name) => modified(join(folder, name))));
}

export async function compileKernels() {
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.ts'))) {
    const source = join(folder, name);
    const output = source.replace(/\.ts$/, '.wasm');
    if (modified(output) > lastChange()) continue;
    const { default: asc } = await import('assemblyscript/asc');
    const scratch = `${output}.${process.pid}.wasm`;
    const { error, stderr } = await asc.main([source, '--outFile', scratch, ...flags]);
    if (error) throw new Error(`${name} does not compile:\n${stderr.toString()}`);
    renameSync(scratch, output);
  }
}
