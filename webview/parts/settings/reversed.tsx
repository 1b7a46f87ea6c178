import type { VNode } from 'preact';
import { usePage, type WithHost } from '../../frame/context';
import { LinkButton } from '../../ui/text';
import { Notice } from '../../widgets/sentences';

/** A column of scores with no class in its name is that of the positive class, so choosing the other reverses it. */
export function Reversed({ host }: WithHost): VNode | null {
  const { report } = usePage().view;
  const { positive } = host.options;
  const finding = report?.findings.find(({ code }) => code === 'reversed-scores');
  if (positive === undefined || !finding) return null;
  return (
    <Notice
      level="alert"
      text={`With "${positive}" as the positive class, your model is judged in reverse. ${finding.message}`}
    >
      <LinkButton onClick={() => host.change({ positive: undefined, threshold: undefined })}>
        Undo the choice
      </LinkButton>
    </Notice>
  );
}
