// Saves a bundle's bytecode for src/node/launcher.ts, which spares each run a tenth of a second of parsing.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

export function saveBytecode(bundle) {
  // V8 otherwise compiles a function only at its first call. It saves its flags too, so they are put back first.
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(bundle, 'utf8'));
  setFlagsFromString('--lazy');
  const draft = `${bundle}.${process.pid}`;
  writeFileSync(draft, script.createCachedData());
  renameSync(draft, bundle.replace(/\.js$/, '.cache'));
}
