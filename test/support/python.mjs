// Python, for the tests that need it: `describe.skipIf(!hasPython('pandas'))`.
import { execFileSync, spawnSync } from 'node:child_process';

export const python = process.env.COVSHIFT_PYTHON || 'python3';

const FIND =
  'import importlib.util, sys; print(*(m for m in sys.argv[1:] if not importlib.util.find_spec(m)))';

/** Whether Python runs and has these modules. If not, it says what is absent. */
export function hasPython(...modules) {
  const { status, stdout } = spawnSync(python, ['-c', FIND, ...modules], { encoding: 'utf8' });
  const absent = status === 0 ? stdout.trim().replaceAll(' ', ', ') : undefined;
  if (absent === '') return true;
  const cause = absent ? `${python} lacks ${absent}` : `Python is absent (${python} does not run)`;
  process.stderr.write(`Tests were skipped: ${cause}. COVSHIFT_PYTHON names the interpreter.\n`);
  return false;
}

/** Runs source text, which finds `args` in `sys.argv[1:]`, and gives what it printed. Throws if it fails. */
export const runPython = (source, ...args) =>
  execFileSync(python, ['-c', source, ...args], { encoding: 'utf8', stdio: 'pipe' });
