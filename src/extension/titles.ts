// How an analysis is named in its tab, in lists and in messages.
import type { Options } from '../core/options';
import { fileNameOf, segmentsOf } from './file-roles';

type Rows = Pick<Options, 'train' | 'test' | 'split' | 'trainSheet' | 'testSheet'>;

export function filesTitle({ train, test, split, trainSheet, testSheet }: Rows): string {
  if (test === undefined) return `${fileNameOf(train)} (${split ?? 'no test rows'})`;
  if (train === test && trainSheet && testSheet) return `${fileNameOf(train)} (${trainSheet} → ${testSheet})`;
  // Files of one name are told apart by their folders.
  const depth = fileNameOf(train) === fileNameOf(test) && train !== test ? 2 : 1;
  return [train, test].map((uri) => segmentsOf(uri).slice(-depth).join('/')).join(' → ');
}

export const titleOf = ({ options, distinction }: { options: Rows; distinction: string | null }): string =>
  distinction ? `${distinction} · ${filesTitle(options)}` : filesTitle(options);

/**
 * For each analysis, what tells it from those with the same title: its nearest folders, else a number.
 * `fixed` holds the titles of those whose tabs cannot be renamed yet, which no other may take.
 */
export function distinctionsOf(analyses: Rows[], fixed: (string | undefined)[] = []): (string | null)[] {
  const taken = new Set(fixed);
  return analyses.map((options, index) => {
    const namesakes = analyses.filter((other) => filesTitle(other) === filesTitle(options));
    const depth = leastDepth(namesakes);
    const folders = foldersOf(options, depth);
    const twins = namesakes.filter((other) => foldersOf(other, depth) === folders);
    const kept = fixed.at(index);
    if (kept) return kept.slice(0, Math.max(0, kept.lastIndexOf(` · ${filesTitle(options)}`))) || null;
    for (let number = twins.length > 1 ? 1 : 0; ; number++) {
      const distinction = [folders, number && `#${number}`].filter(Boolean).join(' ') || null;
      const title = titleOf({ options, distinction });
      if (taken.has(title)) continue;
      taken.add(title);
      return distinction;
    }
  });
}

function foldersOf({ train, test = train }: Rows, depth: number): string {
  const folders = [train, test].map((uri) =>
    segmentsOf(uri)
      .slice(-1 - depth, -1)
      .join('/'),
  );
  return [...new Set(folders)].join(', ');
}

/** The fewest folders that separate as many of them as their whole paths do. */
function leastDepth(namesakes: Rows[]): number {
  const distinct = (depth: number): number => new Set(namesakes.map((rows) => foldersOf(rows, depth))).size;
  let depth = 0;
  while (distinct(depth) < distinct(Infinity)) depth++;
  return depth;
}
