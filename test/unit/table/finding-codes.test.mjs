import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

/** Kebab-case literals given to a `code`, or to a `kind` in a file that makes findings of its kinds. */
function codesIn(source) {
  const field = source.includes('DraftFinding') ? /\b(?:code|kind): [^,]*/g : /\bcode: [^,]*/g;
  return (source.match(field) ?? []).flatMap((value) => value.match(/(?<=')[a-z]+(?:-[a-z]+)+(?=')/g) ?? []);
}

test('the docs list exactly the codes that findings carry', () => {
  const files = readdirSync(new URL('../../../src', import.meta.url), { recursive: true });
  const used = files.filter((file) => file.endsWith('.ts')).flatMap((file) => codesIn(read(`src/${file}`)));
  const pages = readdirSync(new URL('../../../docs', import.meta.url), { recursive: true });
  const findings = pages
    .filter((page) => page.endsWith('.md'))
    .map((page) => read(`docs/${page}`).split('## Findings')[1] ?? '')
    .join('');
  const listed = findings.match(/(?<=^\| `)[a-z-]+/gm);
  expect(listed.sort()).toEqual([...new Set(used)].sort());
});
