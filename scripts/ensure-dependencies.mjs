// Installs the packages if any is missing or at another version than the lock file's. It needs none itself.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root, runProgram } from './run.mjs';

const { packages } = readJson('package-lock.json');
const isInstalled = (name) => {
  const manifest = `node_modules/${name}/package.json`;
  return (
    existsSync(join(root, manifest)) &&
    readJson(manifest).version === packages[`node_modules/${name}`].version
  );
};

if (!Object.keys(packages[''].devDependencies).every(isInstalled)) {
  console.error('Installing dependencies…');
  // No package needs its install script, and ours would only build what the caller builds next.
  const { status } = runProgram('npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
  process.exitCode = status ?? 1;
}
