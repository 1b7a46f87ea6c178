// The one door to @vscode/webview-ui-toolkit, which is archived upstream and may have to be swapped.
// A control is made once and then `set`, so that an update never takes the focus or a half-typed value.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
  type Button,
  type Checkbox,
  type Dropdown,
  type Option,
  type TextField,
} from '@vscode/webview-ui-toolkit';
import { el, type Attributes } from './dom';

declare global {
  interface HTMLElementTagNameMap {
    'vscode-button': Button;
    'vscode-checkbox': Checkbox;
    'vscode-dropdown': Dropdown;
    'vscode-option': Option;
    'vscode-text-field': TextField;
  }
}

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeTextField(),
);

/** `set` shows a value and calls no handler. */
export interface Control<Shown> {
  element: HTMLElement;
  set: (shown: Shown) => void;
}

export interface Choice<Value extends string = string> {
  value: Value;
  label: string;
}

export interface Choices<Value extends string = string> {
  choices: Choice<Value>[];
  value: Value;
}

function field(label: string, control: HTMLElement): HTMLElement {
  return el(
    'div',
    { class: 'field' },
    el('span', { class: 'field-label', 'aria-hidden': 'true' }, label),
    control,
  );
}

/** Secondary, unless `appearance: 'primary'` is given. */
export function button(label: string, onClick: () => void, attributes: Attributes = {}): HTMLElement {
  return el('vscode-button', { appearance: 'secondary', onClick, ...attributes }, label);
}

export function dropdown<Value extends string>(
  label: string,
  onChange: (value: Value) => void,
): Control<Choices<Value>> {
  const control = el('vscode-dropdown', { 'aria-label': label });
  let shown: Choices<Value> | undefined;
  let listed: Choice<Value>[] = [];
  let approached = false;

  function select(): void {
    control.selectedIndex = listed.findIndex(({ value }) => value === shown?.value);
  }

  // Options are slow to make and there may be thousands, so all but the chosen one wait to be needed.
  function list(): void {
    if (!shown) return;
    const { choices, value } = shown;
    const wanted = approached ? choices : choices.filter((choice) => choice.value === value);
    if (JSON.stringify(wanted) !== JSON.stringify(listed)) {
      listed = wanted;
      control.replaceChildren(
        ...listed.map((choice) => el('vscode-option', { value: choice.value }, choice.label)),
      );
      // The toolkit takes in new options a moment later, and keeps the old index.
      queueMicrotask(select);
    } else if (!control.open) select();
  }

  // Before the press, since the browser drops a click during which the options change.
  for (const type of ['pointerenter', 'focusin']) {
    control.addEventListener(type, () => {
      if (approached) return;
      approached = true;
      list();
    });
  }
  control.addEventListener('change', () => {
    const choice = listed.find(({ value }) => value === control.value);
    // The toolkit also reports a change on keys that change nothing.
    if (!shown || !choice || choice.value === shown.value) return;
    shown = { ...shown, value: choice.value };
    onChange(choice.value);
  });
  return {
    element: field(label, control),
    set(next): void {
      shown = next;
      list();
    },
  };
}

export function checkbox(label: string, onChange: (checked: boolean) => void): Control<boolean> {
  const control = el('vscode-checkbox', {}, label);
  let shown = false;
  control.addEventListener('change', () => {
    if (control.checked !== shown) onChange((shown = control.checked));
  });
  return {
    element: control,
    set(checked): void {
      control.checked = shown = checked;
    },
  };
}

export interface TextFieldOptions {
  placeholder?: string;
  /** Report every keystroke, not only Enter and leaving the field. */
  live?: boolean;
  /** What is wrong with the text, if anything. Such text is not reported. */
  check?: (text: string) => string | undefined;
}

export function textField(
  label: string,
  onChange: (text: string) => void,
  { placeholder, live, check }: TextFieldOptions = {},
): Control<string> {
  const control = el('vscode-text-field', { placeholder }, el('span', { class: 'field-label' }, label));
  const problem = el('span', { class: 'field-problem', role: 'alert' });
  control.addEventListener(live ? 'input' : 'change', () => {
    const text = control.value.trim();
    problem.textContent = check?.(text) ?? '';
    if (!problem.textContent) onChange(text);
  });
  return {
    element: el('div', { class: 'field' }, control, problem),
    set(text): void {
      control.value = text;
      problem.textContent = '';
    },
  };
}

export interface SliderRange {
  min: number;
  max: number;
  step: number;
  value: number;
}

export interface SliderHandlers {
  /** The value as the user should read it. */
  format: (value: number) => string;
  /** While dragging. */
  onInput?: (value: number) => void;
  /** On release, and on each key. */
  onChange?: (value: number) => void;
}

/** The toolkit has no slider, so this is the browser's in the theme's colours. */
export function slider(label: string, { format, onInput, onChange }: SliderHandlers): Control<SliderRange> {
  const input = el('input', { type: 'range', 'aria-label': label });
  const readout = el('span', { class: 'slider-value', 'aria-hidden': 'true' });
  const read = (): void => {
    input.ariaValueText = readout.textContent = format(input.valueAsNumber);
  };
  input.addEventListener('input', () => {
    read();
    onInput?.(input.valueAsNumber);
  });
  input.addEventListener('change', () => onChange?.(input.valueAsNumber));
  return {
    element: field(label, el('div', { class: 'slider' }, input, readout)),
    set({ min, max, step, value }): void {
      Object.assign(input, { min, max, step });
      if (!input.matches(':active')) input.valueAsNumber = value;
      read();
    },
  };
}
