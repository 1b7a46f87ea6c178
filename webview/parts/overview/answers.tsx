import type { VNode } from 'preact';
import type { Answer, NextStep } from '../../../src/core/report/report';
import { usePage } from '../../frame/context';
import { useGoTo } from '../../frame/navigation';
import { LinkButton, Prose } from '../../ui/text';
import { Button } from '../../ui/toolkit';

/** The section that holds each answer's evidence. */
const EVIDENCE: Record<Answer['topic'], { id: string; link: string }> = {
  data: { id: 'columns', link: 'Columns' },
  error: { id: 'error', link: 'Forecast' },
  model: { id: 'models', link: 'Models' },
  rows: { id: 'rows', link: 'Rows' },
  labels: { id: 'labels', link: 'Labels' },
};

const EXPORTS_NAMED = [
  { file: 'predictions.csv', kind: 'predictions', label: 'Export predictions' },
  { file: 'weights.csv', kind: 'weights', label: 'Export weights' },
  { file: 'to-label.csv', kind: 'toLabel', label: 'Export rows to label' },
] as const;

/** A button for each export that the text names: in the editor no such file exists until it is asked for. */
function ExportsNamed({ text }: { text: string }): VNode | null {
  const { host } = usePage();
  const named = EXPORTS_NAMED.filter(({ file }) => text.includes(` ${file}`));
  if (!host || named.length === 0) return null;
  return (
    <div class="row">
      {named.map(({ kind, label }) => (
        <Button key={kind} onClick={() => host.send({ type: 'export', kind })}>
          {label}
        </Button>
      ))}
    </div>
  );
}

/** `sections` are the ids of those on the page. */
export function Answers({ answers, sections }: { answers: Answer[]; sections: string[] }): VNode {
  const goTo = useGoTo();
  return (
    <div class="answers">
      {answers.map(({ topic, question, sentences: [first, ...rest] }) => {
        const { id, link } = EVIDENCE[topic];
        return (
          <div key={topic} class="answer" data-topic={topic}>
            <div class="spread">
              <h2>{question}</h2>
              {sections.includes(id) && (
                <LinkButton aria-label={`See ${link}`} onClick={() => goTo(id)}>
                  {link} ↓
                </LinkButton>
              )}
            </div>
            <p class="reply">
              <Prose text={first} />
            </p>
            {rest.length > 0 && (
              <p class="aside">
                <Prose text={rest.join(' ')} />
              </p>
            )}
            <ExportsNamed text={[first, ...rest].join(' ')} />
          </div>
        );
      })}
    </div>
  );
}

export function NextSteps({ steps }: { steps: NextStep[] }): VNode {
  const { host } = usePage();
  return (
    <div class="steps">
      <h2>What to do next</h2>
      <ul>
        {steps.map(({ text, action }) => (
          <li key={text}>
            <div class="row">
              <span>
                <Prose text={text} />
              </span>
              {host && action && <Button onClick={() => host.change(action.options)}>{action.label}</Button>}
              <ExportsNamed text={text} />
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}
