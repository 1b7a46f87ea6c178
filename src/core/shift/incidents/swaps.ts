// Columns that have changed places: each has the distribution of another.
import { distanceBetween, distinctOf } from './distances';
import type { InputFault } from './faults';
import { type Sample, type TrainingProfile } from './profile';
import type { Suspect } from './suspects';
import { meanOfKnown, testimonyOn } from './witnesses';

/** Putting a column back must leave no more than this share of its distance, unless chance explains the rest. */
const LEFT = 1 / 3;
/** Columns with fewer values can trade shares for real, as two indicators do, unless they lie this far apart. */
const [FEWEST_VALUES, APART] = [5, 0.9];

/** The test cells under another input's header, in the terms of each profile. */
export type CellsUnder = (place: number, header: number) => Sample;

/** The places of the columns that may hold the suspect's values, the likeliest first. */
function sourcesOf(suspect: Suspect, suspects: Suspect[], cellsUnder: CellsUnder): number[] {
  const { place, train, distance, chance } = suspect;
  if (distinctOf(train.sorted).length < FEWEST_VALUES && distance < APART) return [];
  const limit =
    distance >= APART ? (1 - LEFT) * distance : Math.min(distance / 2, Math.max(chance, LEFT * distance));
  return suspects
    .filter((other) => other !== suspect && other.train.type === train.type)
    .map((other) => ({ other, left: distanceBetween(train.sorted, cellsUnder(place, other.place).sorted) }))
    .filter(({ left }) => left <= limit)
    .sort((a, b) => a.left - b.left)
    .map(({ other }) => other.place);
}

export function withSwapUndone(cells: Sample[], places: number[], cellsUnder: CellsUnder): Sample[] {
  return cells.map((own, j) =>
    places.includes(j) ? cellsUnder(j, places[(places.indexOf(j) + 1) % places.length]) : own,
  );
}

/** The shortest way from the last of `path` back to its first. */
function cycleFrom(path: number[], sources: Map<number, number[]>): number[] | undefined {
  const next = sources.get(path[path.length - 1]) ?? [];
  if (next.includes(path[0])) return path;
  // Past a pair only the likeliest source is followed, or the ways would be too many.
  return (path.length > 1 ? next.slice(0, 1) : next)
    .filter((place) => !path.includes(place))
    .map((place) => cycleFrom([...path, place], sources))
    .filter((cycle) => cycle !== undefined)
    .sort((a, b) => a.length - b.length)
    .at(0);
}

/** Cycles of two columns or more, which the other inputs agree with better once they are undone. */
export function findSwaps(
  profile: TrainingProfile,
  suspects: Suspect[],
  cells: Sample[],
  cellsUnder: CellsUnder,
): InputFault[] {
  const moved = suspects.filter(({ distance, chance }) => distance > chance);
  const sources = new Map(moved.map((one) => [one.place, sourcesOf(one, moved, cellsUnder)]));
  return [...sources.keys()]
    .sort((a, b) => a - b)
    .flatMap((first): InputFault[] => {
      const places = cycleFrom([first], sources);
      if (!places) return [];
      for (const place of places) sources.delete(place);
      const errorWith = (all: Sample[]): number =>
        places.slice(0, 2).reduce((total, j) => total + meanOfKnown(testimonyOn(profile, j, all).errors), 0);
      const isBetter = errorWith(withSwapUndone(cells, places, cellsUnder)) < errorWith(cells);
      return isBetter ? [{ kind: 'swap', places, ambiguous: false }] : [];
    });
}
