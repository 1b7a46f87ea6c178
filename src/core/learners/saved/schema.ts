// model.json. Version 1 is a ridge alone; version 2 adds `trees`, `blend`, `classes` and a few optional fields.
import * as v from 'valibot';
import { savedReadingSchema } from '../../table/cells/save-reading';
import { BASES, COLUMN_TYPES } from '../../options';
import { TREE_LINKS } from '../trees/forest';

export const FORMAT = 'covshift-model';
export const VERSION = 2;

const number = v.pipe(v.number(), v.finite());
const positive = v.pipe(number, v.gtValue(0));
const notNegative = v.pipe(number, v.minValue(0));
const numbers = v.array(number);
const whole = v.pipe(v.number(), v.integer());
const index = v.pipe(whole, v.minValue(0));
const names = v.array(v.string());
const matrix = v.object({ rows: index, cols: index, data: numbers });
const scaling = { column: v.string(), centre: number, scale: positive };

const feature = v.variant('kind', [
  v.object({ kind: v.literal('value'), ...scaling, low: number, high: number }),
  v.object({ kind: v.literal('missing'), ...scaling }),
  v.object({ kind: v.literal('levels'), ...scaling, levels: names, negated: v.boolean() }),
  v.object({ kind: v.literal('frequency'), ...scaling, levels: names, counts: v.array(positive) }),
]);

const basis = v.object({
  name: v.picklist(BASES),
  description: v.string(),
  bumps: v.nullable(
    v.object({
      features: v.array(index),
      warps: v.array(v.nullable(v.object({ origin: number, strength: number, scale: number }))),
      projection: matrix,
      centres: matrix,
    }),
  ),
  linearScales: numbers,
  hinges: v.array(v.object({ feature: index, knot: number, scale: number })),
  products: v.array(v.object({ first: index, second: index, scale: number })),
  limits: v.nullable(v.object({ low: numbers, high: numbers })),
});

const trees = v.object({
  link: v.picklist(TREE_LINKS),
  centre: number,
  scale: number,
  inputs: v.array(
    v.union([
      v.object({ column: v.string(), cuts: numbers }),
      v.object({ column: v.string(), levels: names }),
    ]),
  ),
  start: numbers,
  sets: v.pipe(whole, v.minValue(1)),
  /** A split is [leaf, input, last bin that stays, gaps move], or [leaf, input, −1, 0] and four words of a set. */
  trees: v.array(v.object({ splits: v.array(v.array(whole)), values: v.array(whole) })),
});

export const savedModelSchema = v.object({
  format: v.literal(FORMAT),
  version: v.picklist([1, VERSION]),
  target: v.string(),
  inputs: v.array(v.object({ name: v.string(), type: v.picklist(COLUMN_TYPES) })),
  targetScale: v.object({
    log: v.boolean(),
    offset: number,
    centre: number,
    unit: v.optional(positive, 1),
    ceiling: number,
  }),
  smearing: number,
  reading: v.optional(savedReadingSchema),
  features: v.array(feature),
  basis,
  /** The ridge's, term after term: one for each, or with three or more classes one for each class. */
  coefficients: numbers,
  trees: v.optional(trees),
  blend: v.optional(
    v.object({
      share: notNegative,
      lean: notNegative,
      neverNegative: v.boolean(),
      varianceRoot: v.nullable(matrix),
    }),
  ),
  classes: v.optional(
    v.object({
      names: v.pipe(names, v.minLength(2)),
      /** With two classes in a column of numbers: the values that the ridge was fitted to. */
      values: v.nullable(v.pipe(numbers, v.length(2))),
      /** With two classes, this one is predicted where its probability is at least the threshold. */
      decision: v.nullable(v.object({ positive: v.picklist([0, 1]), threshold: number })),
      /** The ridge's and the trees' coefficients, and each class's intercept. */
      stack: v.object({ coefficients: v.pipe(numbers, v.length(2)), intercepts: numbers }),
      priorRatios: v.nullable(v.array(notNegative)),
    }),
  ),
});

/** A fitted model as plain JSON: all that it takes to predict new rows. */
export type SavedModel = v.InferOutput<typeof savedModelSchema>;
export type SavedMatrix = v.InferOutput<typeof matrix>;
export type SavedTrees = v.InferOutput<typeof trees>;
