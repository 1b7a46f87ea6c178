import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LinkButton } from '../../ui/text';

interface Props {
  text: string;
  again: string;
  onConfirm: () => void;
}

/** Takes two clicks, for what cannot be undone. */
export function ConfirmedLink({ text, again, onConfirm }: Props): VNode {
  const [confirming, setConfirming] = useState(false);
  const click = (): void => {
    if (confirming) onConfirm();
    setConfirming(!confirming);
  };
  return (
    <LinkButton onClick={click} onBlur={() => setConfirming(false)}>
      {confirming ? again : text}
    </LinkButton>
  );
}
