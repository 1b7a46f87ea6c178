import * as vscode from 'vscode';
import type { Options } from '../core/options';
import type { ExportKind, PanelState, PlaceInFile } from '../protocol';
import type { Analyses } from './analyses';
import { analysisMeant, runningAnalysis } from './choose/analysis';
import type { Ask } from './choose/ask';
import * as columns from './choose/change-columns';
import * as evaluation from './choose/change-evaluation';
import * as model from './choose/change-model';
import * as reading from './choose/change-reading';
import { manageLabels } from './choose/entered-labels';
import { filesMeant } from './choose/files';
import { changeLabels, changeTestLabels, changeTestRows, setUpAnalysis } from './choose/setup';
import { swapFiles } from './choose/swap';
import type { Destinations } from './destination';
import { openPlace } from './editor/reveal';
import type { Labels } from './entered-labels';
import { EXPORT_COMMANDS, exportAnalysis } from './exports';
import { openLab } from './lab/panel';
import { withoutIdleChoices } from './lost-columns';
import type { Memory } from './memory';
import type { Monitors } from './monitor/monitors';
import { readSavedMonitor, saveMonitor } from './monitor/saved';
import { setUpMonitor } from './monitor/setup';
import { log, reportingErrors } from './notify';
import type { OptionsChange } from './option-changes';
import { copySample } from './samples';
import { readSavedAnalysis, saveAnalysis } from './saved';
import type { Session } from './session';

/** The commands that ask one question and change the options by its answer. */
const QUESTIONS = {
  'covshift.changeTarget': columns.changeTarget,
  'covshift.changePrediction': columns.changePrediction,
  'covshift.changeCompared': columns.changeCompared,
  'covshift.changeColumns': columns.changeColumns,
  'covshift.changeGroup': columns.changeGroup,
  'covshift.changeTime': columns.changeTime,
  'covshift.changeTestLabels': changeTestLabels,
  'covshift.changeMissing': reading.changeMissing,
  'covshift.changeSheet': reading.changeSheet,
  'covshift.changeSample': reading.changeSample,
  'covshift.changeTask': evaluation.changeTask,
  'covshift.changeMetric': evaluation.changeMetric,
  'covshift.changePositive': evaluation.changePositive,
  'covshift.changeThreshold': evaluation.changeThreshold,
  'covshift.changePredictionScale': evaluation.changePredictionScale,
  'covshift.changeFailOn': evaluation.changeFailOn,
  'covshift.changeWindow': evaluation.changeWindow,
  'covshift.changeModel': model.changeModel,
  'covshift.changeBasis': model.changeBasis,
  'covshift.changeCriterion': model.changeCriterion,
  'covshift.changeWeights': model.changeWeights,
  'covshift.changeRidge': model.changeRidge,
} satisfies Record<string, Ask>;

const NEED_CLASSES = [evaluation.changePositive, evaluation.changeThreshold];

/** Takes the id of an analysis first. The palette passes nothing and a menu a URI: both mean the one in front. */
type OnAnalysis<Rest extends unknown[] = []> = (id?: unknown, ...rest: Rest) => Promise<void>;

export type Commands = {
  'covshift.analyze': (clicked?: unknown, selected?: unknown) => Promise<void>;
  'covshift.openAnalysis': (config?: unknown) => Promise<void>;
  'covshift.monitor': (clicked?: unknown) => Promise<void>;
  'covshift.openMonitor': (config?: unknown) => Promise<void>;
  'covshift.showPanel': OnAnalysis<[column?: string]>;
  'covshift.showPlace': OnAnalysis<[place: PlaceInFile]>;
  'covshift.changeColumnType': OnAnalysis<[column?: string]>;
  'covshift.applyOptions': OnAnalysis<[change?: OptionsChange]>;
} & Record<
  `covshift.${'openSamples' | 'openLab' | 'showMonitor' | 'saveMonitor' | 'forgetChoices' | 'forgetLabels' | 'showLog'}`,
  () => unknown
> &
  Record<
    | keyof typeof QUESTIONS
    | `covshift.${`change${'TestRows' | 'Labels' | 'EnteredLabels'}` | 'swap' | 'rerun' | 'cancel'}`,
    OnAnalysis
  > &
  Record<(typeof EXPORT_COMMANDS)[ExportKind] | 'covshift.saveAnalysis', OnAnalysis<[destination?: unknown]>>;

interface Parts {
  context: vscode.ExtensionContext;
  analyses: Analyses;
  monitors: Monitors;
  memory: Memory;
  labels: Labels;
  destinations: Destinations;
}

const asUri = (value: unknown): vscode.Uri | undefined => (value instanceof vscode.Uri ? value : undefined);

export function registerCommands(parts: Parts): vscode.Disposable {
  const handlers = Object.entries(commandMap(parts)) as [string, (...args: unknown[]) => unknown][];
  const registered = handlers.map(([name, handler]) =>
    vscode.commands.registerCommand(name, (...args: unknown[]) => reportingErrors(() => handler(...args))),
  );
  return vscode.Disposable.from(...registered);
}

function commandMap({ context, analyses, monitors, memory, labels, destinations }: Parts): Commands {
  const on =
    <Rest extends unknown[]>(act: (session: Session, ...rest: Rest) => unknown): OnAnalysis<Rest> =>
    async (id, ...rest) => {
      await act(await analysisMeant(analyses, id), ...rest);
    };
  const replacing = (next: (state: PanelState) => Promise<Options>): OnAnalysis =>
    on(async (session) => session.run(await next(session.state)));
  const questions = Object.entries(QUESTIONS).map(([name, ask]) => [
    name,
    on(async (session) => {
      // The classes come with a run's end. After a failed run, the answer may be what mends it.
      if (NEED_CLASSES.includes(ask)) await session.finished().catch(() => undefined);
      await session.apply(await ask(session.state));
    }),
  ]);
  const exports = (Object.keys(EXPORT_COMMANDS) as ExportKind[]).map((kind) => [
    EXPORT_COMMANDS[kind],
    on((session, destination) => exportAnalysis(session, kind, destinations, asUri(destination))),
  ]);
  return {
    ...(Object.fromEntries([...questions, ...exports]) as Pick<
      Commands,
      keyof typeof QUESTIONS | (typeof EXPORT_COMMANDS)[ExportKind]
    >),
    'covshift.analyze': async (clicked, selected) => {
      const known = [...analyses.sessions.map(({ options }) => options).reverse(), ...memory.recent];
      analyses.open(await setUpAnalysis(known, ...(await filesMeant(asUri(clicked), selected))));
    },
    'covshift.openAnalysis': async (config) => {
      const options = await readSavedAnalysis(asUri(config));
      await labels.adopt(options);
      analyses.open(options);
    },
    'covshift.monitor': async (clicked) => monitors.open(await setUpMonitor(asUri(clicked))),
    'covshift.openMonitor': async (config) => monitors.open(await readSavedMonitor(asUri(config))),
    'covshift.showMonitor': async () => monitors.show(await monitors.meant()),
    'covshift.saveMonitor': async () => saveMonitor((await monitors.meant()).state.options, destinations),
    'covshift.openSamples': async () => {
      const options = await copySample(context);
      if ('batches' in options) monitors.open(options);
      else analyses.open(options);
    },
    'covshift.openLab': () => openLab(context.extensionUri),
    'covshift.showPanel': on((session, column) =>
      analyses.show(session, typeof column === 'string' ? { type: 'revealColumn', column } : undefined),
    ),
    'covshift.showPlace': on(async (session, place) =>
      analyses.show(session, await openPlace(session, place)),
    ),
    'covshift.changeTestRows': replacing(changeTestRows),
    'covshift.changeLabels': replacing(changeLabels),
    'covshift.changeEnteredLabels': on(manageLabels),
    'covshift.changeColumnType': on(async (session, column) =>
      session.apply(await columns.changeColumnType(session.state, column)),
    ),
    'covshift.applyOptions': on((session, change = {}) => session.apply(change)),
    'covshift.swap': replacing(({ options }) => swapFiles(options, memory)),
    'covshift.rerun': on((session) => session.run()),
    'covshift.cancel': async (id) => (await runningAnalysis(analyses, id)).cancel(),
    'covshift.saveAnalysis': on(async (session, destination) => {
      const { options } = session;
      // A run gives the newest labels their fingerprints.
      if (labels.stored(options).length > 0) await session.finished().catch(() => undefined);
      const saved = { ...(await withoutIdleChoices(options)), enteredLabels: labels.stored(options) };
      await saveAnalysis(saved, destinations, asUri(destination));
    }),
    'covshift.forgetChoices': () => memory.forget(),
    'covshift.forgetLabels': () => labels.store.forget(),
    'covshift.showLog': () => log().show(),
  };
}
