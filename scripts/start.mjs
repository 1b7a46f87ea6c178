// Builds, analyses the homes sample in the terminal, and opens it in VS Code where that is installed.
import { join } from 'node:path';
import { root, runNode, runProgram } from './run.mjs';

const sample = 'media/samples/homes';
const files = [`${sample}/train.csv`, `${sample}/test.csv`];

runNode('scripts/build.mjs');
console.log(`$ covshift analyze ${files.join(' ')}\n`);
runNode('dist/cli.js', 'analyze', ...files, '--quiet');

const editor = runProgram(
  'code',
  [`--extensionDevelopmentPath=${root}`, join(root, sample), join(root, files[0])],
  {
    stdio: 'ignore',
    timeout: 20_000,
    env: { ...process.env, COVSHIFT_OPEN: join(root, sample, 'homes.covshift.json') },
  },
);
console.log(
  editor.status === 0
    ? '\nVS Code is opening this sample. Right-click train.csv and choose "Analyze covariate shift".'
    : '\nFor the plots, run "npm run package" and install the .vsix in VS Code.',
);
