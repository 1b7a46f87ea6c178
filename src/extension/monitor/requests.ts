// What the user asks for in a monitor's page.
import { basename } from 'node:path';
import { type MonitorOptions, monitorOptionsSchema, parseMonitorOptions } from '../../core/monitor/options';
import type { Options } from '../../core/options';
import { InputError } from '../../core/runtime/errors';
import type { MonitorChange } from '../../monitor-protocol';
import type { Analyses } from '../analyses';
import { pick } from '../choose/pick';
import type { Destinations } from '../destination';
import { openBatch } from './open-batch';
import type { MonitorHandler } from './panel';
import { uriText } from './paths';
import { exportMonitor, saveMonitor } from './saved';
import type { MonitorSession } from './session';
import { askPlace, sharedOptions } from './setup';

/** These change no figure of a batch that the history has judged. */
const WITHIN_A_PERIOD = ['batches', 'testLabels', 'history', 'failOn'];

/** A pipeline may be writing to the same history, so trying an option out must not slip into it. */
async function change(session: MonitorSession, changes: MonitorChange, unset: string[] = []): Promise<void> {
  const { options } = session.state;
  const entries: [string, unknown][] = Object.entries({ ...options, ...changes });
  const next = parseMonitorOptions(
    Object.fromEntries(entries.filter(([name, value]) => value !== undefined && !unset.includes(name))),
  );
  const differs = (name: string): boolean =>
    JSON.stringify(next[name as keyof MonitorOptions]) !==
    JSON.stringify(options[name as keyof MonitorOptions]);
  const changed = Object.keys(monitorOptionsSchema.entries).filter(differs);
  if (changed.length === 0) return;
  if (next.history !== undefined && changed.some((name) => !WITHIN_A_PERIOD.includes(name))) {
    const keeps = await pick(
      {
        title: `The history in ${basename(next.history)}`,
        placeholder: 'Should this change go into the history?',
      },
      [
        {
          label: 'No, try it out',
          detail: 'Judge every batch again, and leave the history as it is.',
          value: false,
        },
        {
          label: 'Yes',
          detail: 'What was said so far stays. Later batches are judged in the new way.',
          value: true,
        },
      ],
    ).catch((error: unknown) => {
      // The control already shows the new value.
      session.refresh();
      throw error;
    });
    if (!keeps) delete next.history;
  }
  session.run(next);
}

async function analysisOf({ sessions }: Analyses, { reference }: MonitorOptions): Promise<Options> {
  const choices = sessions
    .filter(({ options }) => options.train === uriText(reference))
    .map(({ title, options }) => ({ label: title, value: options }));
  if (choices.length === 0)
    throw new InputError(`No analysis of ${basename(reference)} is open; click a batch to open one.`);
  return choices.length === 1
    ? choices[0].value
    : pick({ title: 'Settings', placeholder: 'Of which analysis?' }, choices);
}

export function monitorHandler(analyses: Analyses, destinations: Destinations): MonitorHandler {
  return async (request, session) => {
    const { options } = session.state;
    switch (request.type) {
      case 'rerun':
        session.run();
        return;
      case 'cancel':
        session.cancel();
        return;
      case 'changeOptions':
        return change(session, request.options, request.unset);
      case 'choose':
        return change(session, await askPlace(request.place, options));
      case 'adoptOptions':
        // A batch that was cut is analysed from a copy, whose format is not the table's.
        return change(session, {
          ...sharedOptions(await analysisOf(analyses, options)),
          ...(options.every && { testFormat: options.testFormat }),
        });
      case 'openBatch':
        return openBatch(session, request, analyses);
      case 'save':
        return saveMonitor(options, destinations);
      case 'export':
        return exportMonitor(session.state, request.kind, destinations);
    }
  };
}
