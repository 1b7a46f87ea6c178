/** The core's folders. Each may import only those before it. */
const LAYERS = [
  'runtime',
  'numeric',
  'formats',
  'table',
  'encoding',
  'learners',
  'shift',
  'metrics',
  'reference',
  'forecast',
  'checks',
  'theory',
  'report',
  'monitor',
  'service',
];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });
const coreFolders = (names) => `^src/core/(${names.join('|')})/`;

export default {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, i) =>
      forbid(
        `${layer}-imports-only-earlier-layers`,
        { path: coreFolders([layer]) },
        { path: coreFolders(LAYERS.slice(i + 1)) },
      ),
    ),
    forbid('every-core-folder-is-a-layer', {}, { path: '^src/core/[^/]+/', pathNot: coreFolders(LAYERS) }),
    // The root files are the vocabulary that every layer shares.
    forbid(
      'root-files-import-only-the-runtime',
      { path: '^src/core/[^/]+$' },
      { path: coreFolders(LAYERS.slice(1)) },
    ),
    forbid(
      'only-shells-run-the-analysis',
      { path: '^src/(core|lab)/' },
      { path: '^src/core/service/analyze\\.ts$' },
    ),
    forbid(
      'lab-imports-no-shell',
      { path: '^src/lab/' },
      { path: '^(src|webview)/', pathNot: '^src/(core|kernels|lab)/' },
    ),
    forbid(
      'core-imports-no-shell',
      { path: '^src/core/' },
      { path: '^(src|webview)/', pathNot: '^src/(core|kernels)/' },
    ),
    forbid(
      'core-and-webview-import-no-node',
      { path: '^(src/core|src/lab|webview)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'only-the-extension-imports-vscode',
      { pathNot: '^src/extension/' },
      { path: '^vscode$|/@types/vscode/' },
    ),
    forbid(
      'only-numeric-imports-ml-matrix',
      { path: '^(src|webview)/', pathNot: '^src/core/numeric/' },
      { path: '/ml-matrix/' },
    ),
    forbid('webview-imports-no-shell', { path: '^webview/' }, { path: '^src/(node|cli|extension|worker)/' }),
    forbid('nothing-imports-the-cli', { pathNot: '^src/cli/' }, { path: '^src/cli/' }),
    forbid('nothing-imports-the-extension', { pathNot: '^src/extension/' }, { path: '^src/extension/' }),
    forbid('no-circle-even-through-types', {}, { circular: true }),
    // The host supplies vscode, and the build compiles the kernels.
    forbid('every-import-resolves', {}, { couldNotResolve: true, pathNot: '^vscode$|\\.wasm$' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'default'] },
  },
};
