// Asks of each input that moved whether a simple fault explains it, and whether the other inputs agree.
import { defineTask } from '../../runtime/executor';
import { proposeDefault } from './default-value';
import { chanceDistance, distanceBetween } from './distances';
import type { InputFault } from './faults';
import { findLostRelation } from './lost-relations';
import { proposePartialUnit, proposeUnit } from './other-unit';
import { type Cells, FEWEST_VALUES, inTermsOf, type Sample, sampleOf, type TrainingProfile } from './profile';
import type { Proposal, Suspect } from './suspects';
import { type CellsUnder, findSwaps, withSwapUndone } from './swaps';
import { type Testimony, testimonyOn } from './witnesses';

/** The inputs that moved most are examined, and no more. */
const MOST_SUSPECTS = 12;
/** An input that moved less is as good as still. */
const STILL = 0.1;

function suspectsAmong({ inputs }: TrainingProfile, cells: Sample[]): Suspect[] {
  return inputs
    .flatMap((train, place) => {
      const test = cells[place];
      if (train.type === 'date' || Math.min(train.sorted.length, test.sorted.length) < FEWEST_VALUES)
        return [];
      const chance = chanceDistance(train.sorted.length, test.sorted.length);
      return { place, train, test, chance, distance: distanceBetween(train.sorted, test.sorted) };
    })
    .sort((a, b) => b.distance - a.distance);
}

const hasMoved = ({ distance, chance }: Suspect): boolean => distance > Math.max(chance, STILL);

export const isCalm = (profile: TrainingProfile, cells: Sample[]): boolean =>
  !suspectsAmong(profile, cells).some(hasMoved);

function faultsInColumns(profile: TrainingProfile, suspects: Suspect[], cells: Sample[]): InputFault[] {
  const proposals = suspects.map((suspect, rank): Proposal[] =>
    (rank < MOST_SUSPECTS ? [proposeDefault, proposePartialUnit, proposeUnit] : [proposeDefault]).flatMap(
      (propose) => propose(suspect) ?? [],
    ),
  );
  // Several columns may break at once, and none should count as a shift around the others.
  const repaired = [...cells];
  const unexplained = suspects.filter((suspect, rank) => {
    const repair = proposals[rank].find(({ plainRepair }) => plainRepair)?.plainRepair;
    if (repair) repaired[suspect.place] = sampleOf(repair);
    return !repair && hasMoved(suspect);
  });
  return suspects.flatMap((suspect, rank) => {
    const { place } = suspect;
    const background = unexplained.find((other) => other !== suspect)?.distance ?? 0;
    let heard: Testimony | undefined;
    const testimony = (): Testimony =>
      (heard ??= testimonyOn(profile, place, repaired.with(place, cells[place])));
    for (const { judge } of proposals[rank]) {
      const fault = judge({ background, isCalm: background === 0, testimony });
      if (fault) return fault;
    }
    return [];
  });
}

/** `test` follows the profile's inputs. */
export const findInputFaults = defineTask(
  'findInputFaults',
  ({ profile, test }: { profile: TrainingProfile; test: Cells[] }): InputFault[] => {
    const cellsUnder: CellsUnder = (place, header) =>
      sampleOf(inTermsOf(profile.inputs[place], test[header]));
    const given = test.map((_, j) => cellsUnder(j, j));
    const all = suspectsAmong(profile, given);
    const swaps = findSwaps(profile, all.slice(0, MOST_SUSPECTS), given, cellsUnder);
    const cells = swaps.reduce((own, { places }) => withSwapUndone(own, places, cellsUnder), given);
    const suspects = swaps.length > 0 ? suspectsAmong(profile, cells) : all;
    const swapped = swaps.flatMap(({ places }) => places);
    const inColumns = faultsInColumns(profile, suspects, cells).filter(
      ({ places }) => !swapped.includes(places[0]),
    );
    const faults = [...swaps, ...inColumns];
    return faults.length > 0 || suspects.some(hasMoved) ? faults : findLostRelation(profile, cells);
  },
);
