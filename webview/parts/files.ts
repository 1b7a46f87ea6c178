import { plural } from '../../src/core/format';
import type { Side } from '../../src/core/sides';
import { el, linkButton, type Child } from '../dom';
import type { Page } from '../page';
import { SIDE_NAMES } from '../wording';

function sideOf(side: Side, name: string, rows: number | undefined): HTMLElement {
  const role = SIDE_NAMES[side].toLowerCase();
  return el(
    'span',
    {},
    el('span', { class: `swatch tone-${side}` }),
    el('b', {}, name),
    el('span', { class: 'muted' }, ' ', rows === undefined ? `${role} rows` : plural(rows, `${role} row`)),
  );
}

/** Which rows are compared. Its swatches are the key to the two sides' colours throughout. */
export function files(page: Page): HTMLElement {
  const { host } = page;
  return page.live(
    ({ fileNames, report, options }) => ({
      train: report?.data.train.file ?? fileNames.train,
      test: options?.split ?? report?.data.test.file ?? fileNames.test ?? fileNames.train,
      rows: report && !report.preview ? [report.data.train.rows, report.data.test.rows] : [],
      twoFiles: fileNames.test !== null,
    }),
    ({ train, test, rows, twoFiles }): Child => [
      sideOf('train', train, rows.at(0)),
      sideOf('test', test, rows.at(1)),
      host &&
        el(
          'span',
          { class: 'row' },
          twoFiles &&
            linkButton('Swap', () => host.send({ type: 'swap' }), {
              'data-key': 'swap',
              title: 'Train on the test file, and test on the training file',
            }),
          linkButton('Test rows…', () => host.send({ type: 'chooseTestRows' }), {
            'data-key': 'test-rows',
            title: 'Choose another test file, or split one file',
          }),
        ),
    ],
    'files',
  );
}
