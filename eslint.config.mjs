import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', 'out', '.cache', '.vscode-test'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['test/editor/**'], languageOptions: { globals: { ...globals.browser, ...globals.mocha } } },
  // AssemblyScript is not TypeScript to the type checker, so it gets the rules that need no types.
  { files: ['src/kernels/**/*.ts'], extends: [tseslint.configs.strict] },
  {
    files: ['{src,webview}/**/*.{ts,tsx}'],
    ignores: ['src/kernels/**'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['src/core/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'Literal[value=/(^|[ (])--[a-z]/], TemplateElement[value.raw=/(^|[ (])--[a-z]/]',
          message: 'Each shell spells options in its own way; give the message a hint instead of a flag.',
        },
      ],
    },
  },
);
