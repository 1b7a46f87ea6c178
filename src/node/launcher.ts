// Stands in a bundle's place, and runs it from the bytecode that the build saved. V8 refuses that of another version.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

const [filename, cache] = ['.code.js', '.code.cache'].map((ending) => __filename.replace(/\.js$/, ending));
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
(script.runInThisContext() as (load: NodeJS.Require, own: NodeJS.Module, folder: string) => void)(
  require,
  module,
  __dirname,
);
