import { sharedInt32 } from '../../numeric/buffers';
import { type LevelCells, translateCodes } from '../../formats/column-builder';
import { isMissing } from '../../formats/numbers';

const TRUTH_VALUES = new Map([
  ...['true', 't', 'yes', 'y', '1', 'wahr', 'vrai', 'verdadero'].map((word) => [word, 'true'] as const),
  ...['false', 'f', 'no', 'n', '0', 'falsch', 'faux', 'falso'].map((word) => [word, 'false'] as const),
]);

/** Levels that differ only in case, padding, single quotes or how a number is written (1, 1.0, 1,0) have one key. */
function levelKey(level: string): string {
  const key = level
    .trim()
    .replace(/^'(.+)'$/, '$1')
    .replace(/\s+/g, ' ')
    .normalize('NFKC')
    .toLowerCase();
  return /^-?\d+[.,]\d+$/.test(key) ? key.replace(/[.,]0{1,2}$/, '').replace(',', '.') : key;
}

const unpaddedKey = (level: string): string => levelKey(level).replace(/^0+(?=\d+$)/, '');

/**
 * How to key the levels of one column, given each file's. If all are truth values, yes, TRUE and 1 are one level.
 * 02134 is the 2134 that a spreadsheet made of it, unless one file has both.
 */
export function keyerFor(...files: string[][]): (level: string) => string {
  const isTruthValued = files.every((levels) =>
    levels.every((level) => TRUTH_VALUES.has(levelKey(level)) || isMissing(level.trim())),
  );
  // N beside F, in one file, are the initials of two things.
  const hasTwinLetters = (levels: string[]): boolean => {
    const letters = [...new Set(levels.map(levelKey))].filter(
      (key) => key.length === 1 && TRUTH_VALUES.has(key),
    );
    return new Set(letters.map((key) => TRUTH_VALUES.get(key))).size < letters.length;
  };
  if (isTruthValued && !files.some(hasTwinLetters))
    return (level) => TRUTH_VALUES.get(levelKey(level)) ?? levelKey(level);
  const isPadded = files.some((levels) => levels.some((level) => /^0\d+$/.test(level)));
  const count = (levels: string[], keyOf: typeof levelKey): number => new Set(levels.map(keyOf)).size;
  return isPadded && files.every((levels) => count(levels, unpaddedKey) === count(levels, levelKey))
    ? unpaddedKey
    : levelKey;
}

/** These may as well be a level, such as a class, as a gap. */
const MAYBE_LEVEL = /^(none|-)$/i;

/** Such a word counts only where it is the file's one sign of a gap. */
function gapWords({ levels, codes }: LevelCells): string[] {
  const words = (levels ?? []).map((level) => level.trim()).filter(isMissing);
  const sure = words.filter((word) => !MAYBE_LEVEL.test(word));
  return sure.length > 0 || (words.length > 0 && codes.includes(-1)) ? sure : words;
}

function gapShare({ levels, codes }: LevelCells): number {
  const isGap = (levels ?? []).map((level) => isMissing(level.trim()));
  return codes.filter((code) => code < 0 || isGap[code]).length / codes.length;
}

/** Each file's spellings of a gap, where both files have some and share none, as with R's NA and pandas' empty cell. */
function differentGaps(files: LevelCells[]): string[][] {
  const words = files.map(gapWords);
  if (files.length !== 2 || words.every(({ length }) => length === 0)) return [];
  const [ours, theirs] = files.map(({ codes }, k) => (codes.includes(-1) ? [...words[k], ''] : words[k]));
  if (ours.length === 0 || theirs.length === 0) return [];
  const keys = files.map(({ levels }) => (levels ?? []).map(levelKey));
  const isShared = words.some((own, k) => own.some((word) => keys[1 - k].includes(levelKey(word))));
  if (isShared || (ours.includes('') && theirs.includes(''))) return [];
  if (!words.flat().some((word) => MAYBE_LEVEL.test(word))) return [ours, theirs];
  // A class None and the empty cells of unlabelled rows differ in how common they are.
  const shares = files.map(gapShare);
  return Math.max(...shares) < Math.min(1, 2 * Math.min(...shares)) ? [ours, theirs] : [];
}

export function recode(codes: Int32Array, newCodes: number[]): Int32Array {
  if (newCodes.every((code, old) => code === old)) return codes;
  return translateCodes(codes, newCodes, sharedInt32(codes.length));
}

/** One list of levels for several files, each shown as it was first written. Null when there are too many. */
export function mergeLevels(files: LevelCells[]): {
  levels: string[] | null;
  codes: Int32Array[];
  gaps: string[][];
} {
  if (files.some((file) => file.levels === null)) {
    return {
      levels: null,
      gaps: [],
      codes: files.map(({ codes, levels }) =>
        recode(
          codes,
          (levels ?? []).map(() => 0),
        ),
      ),
    };
  }
  const keyOf = keyerFor(...files.map((file) => file.levels ?? []));
  const gaps = differentGaps(files);
  const levels: string[] = [];
  const codeOf = new Map<string, number>();
  const merge = (level: string): number => {
    if (gaps.some((own) => own.includes(level.trim()))) return -1;
    const key = keyOf(level);
    let code = codeOf.get(key);
    if (code === undefined) codeOf.set(key, (code = levels.push(level.trim()) - 1));
    return code;
  };
  return { levels, gaps, codes: files.map((file) => recode(file.codes, (file.levels ?? []).map(merge))) };
}
