// Finds and starts conda-forge's code-server, on loopback only and with a profile of its own.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const ENTRY = 'share/code-server/out/node/entry.js';
const FLAGS = [
  ...['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--ignore-last-opened', '--disable-proxy'],
  ...['--disable-telemetry', '--disable-update-check', '--disable-getting-started-override'],
];

const onPath = (name) => (process.env.PATH ?? '').split(path.delimiter).map((bin) => path.join(bin, name));

export function findCodeServer() {
  if (process.env.CODE_SERVER_PREFIX) return path.resolve(process.env.CODE_SERVER_PREFIX);
  return onPath('code-server')
    .map((program) => path.resolve(program, '../..'))
    .find((prefix) => fs.existsSync(path.join(prefix, ENTRY)));
}

export function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  return process.env.CHROMIUM ?? names.flatMap(onPath).find((program) => fs.existsSync(program));
}

/** `extension` is a .vsix to install, or the extension's folder. */
export async function startCodeServer({ profile, extension, restricted, log }) {
  const prefix = findCodeServer();
  if (!prefix) throw new Error('No code-server was found: set CODE_SERVER_PREFIX.');
  // Not bin/code-server, which takes node from PATH and splits its arguments on spaces.
  const node = path.join(prefix, 'bin/node');
  const extensions = path.join(profile, 'extensions');
  const base = [path.join(prefix, ENTRY), '--user-data-dir', profile, '--extensions-dir', extensions];
  const env = { ...process.env, XDG_CONFIG_HOME: profile, XDG_DATA_HOME: profile, EXTENSIONS_GALLERY: '{}' };
  for (const name of ['PORT', 'CODE_SERVER_HOST', 'VSCODE_IPC_HOOK_CLI']) delete env[name];

  fs.mkdirSync(extensions);
  if (extension?.endsWith('.vsix')) execFileSync(node, [...base, '--install-extension', extension], { env });
  else if (extension) copyExtension(extension, path.join(extensions, 'covshift'));

  const flags = restricted ? FLAGS : [...FLAGS, '--disable-workspace-trust'];
  const server = spawn(node, [...base, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const stop = () => {
    process.off('exit', stop);
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.once('exit', stop);
  return { origin: await originOf(server, log), stop };
}

/** A copy, since the editor writes to the manifest of an installed extension. */
function copyExtension(from, to) {
  for (const name of ['package.json', 'dist', 'media']) {
    fs.cpSync(path.join(from, name), path.join(to, name), { recursive: true });
  }
}

function originOf(server, log) {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      output += chunk;
      fs.writeFileSync(log, output);
      const [, origin] = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output) ?? [];
      if (origin) resolve(origin);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.once('error', reject);
    server.once('exit', (code) => reject(new Error(`code-server ended with status ${code}.\n${output}`)));
  });
}
