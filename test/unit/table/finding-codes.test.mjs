import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

test('the docs list exactly the codes that findings carry', () => {
  const codes = read('src/core/finding-codes.ts').match(/(?<=\| ')[a-z-]+/g);
  const pages = readdirSync(new URL('../../../docs', import.meta.url), { recursive: true });
  const findings = pages
    .filter((page) => page.endsWith('.md'))
    .map((page) => read(`docs/${page}`).split('## Findings')[1] ?? '')
    .join('');
  const listed = findings.match(/(?<=^\| `)[a-z-]+/gm);
  expect(listed.sort()).toEqual(codes.sort());
});
