import type { VNode } from 'preact';
import type { Progress } from '../../src/core/service/analysis';
import { Button } from '../ui/toolkit';

/** Floats over the page, so that its coming and going moves nothing. */
export function ProgressBar({
  progress,
  onCancel,
}: {
  progress: Progress | null;
  onCancel: () => void;
}): VNode {
  return (
    <div class="progress floating">
      <div>
        {progress?.label ?? 'Starting'}…
        <progress max={1} value={progress?.fraction ?? 0} aria-label="Progress of the analysis" />
      </div>
      <Button onClick={onCancel}>Cancel</Button>
    </div>
  );
}
