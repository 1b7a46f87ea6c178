import type { VNode } from 'preact';
import { plural } from '../../../src/core/format';
import type { Side } from '../../../src/core/sides';
import { usePage } from '../../frame/context';
import { LinkButton } from '../../ui/text';
import { SIDE_NAMES } from '../../wording';

function SideName({ side, name, rows }: { side: Side; name: string; rows: number | undefined }): VNode {
  const role = SIDE_NAMES[side].toLowerCase();
  return (
    <span>
      <span class={`swatch tone-${side}`} />
      <b>{name}</b>{' '}
      <span class="muted">{rows === undefined ? `${role} rows` : plural(rows, `${role} row`)}</span>
    </span>
  );
}

/** Which rows are compared. Its swatches are the key to the two sides' colours throughout. */
export function Files(): VNode {
  const { view, host } = usePage();
  const { fileNames, distinction, report } = view;
  const data = report?.data;
  const counted = report?.preview || view.status === 'failed' ? undefined : data;
  const split = host ? host.options.split : data?.split;
  const named = (side: Side, file: string): string =>
    data && (data[side].sheets?.length ?? 0) > 1 ? `${file}, sheet ${data[side].sheet ?? ''}` : file;
  return (
    <div class="files">
      {distinction && <span class="chip distinction">{distinction}</span>}
      <SideName side="train" name={named('train', fileNames.train)} rows={counted?.train.rows} />
      <SideName
        side="test"
        name={split ?? named('test', fileNames.test ?? fileNames.train)}
        rows={counted?.test.rows}
      />
      {!host && data?.target && (
        <span>
          <span class="muted">Target</span> <b>{data.target}</b>
          {data.targetTransform === 'log' && (
            <span class="muted">; our model is fitted to its logarithm</span>
          )}
        </span>
      )}
      {host && (
        <span class="row">
          {fileNames.test !== null && (
            <LinkButton
              title="Train on the test file, and test on the training file"
              onClick={() => host.send({ type: 'swap' })}
            >
              Swap
            </LinkButton>
          )}
          <LinkButton
            title="Choose another test file, or split one file"
            onClick={() => host.send({ type: 'chooseTestRows' })}
          >
            Test rows…
          </LinkButton>
        </span>
      )}
    </div>
  );
}
