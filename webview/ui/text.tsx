import type { ButtonHTMLAttributes, VNode } from 'preact';

/** A sentence of the core's, with the names between its backticks set as code. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

/** A button that looks like a link. */
export function LinkButton(props: ButtonHTMLAttributes): VNode {
  return <button type="button" class="link" {...props} />;
}
