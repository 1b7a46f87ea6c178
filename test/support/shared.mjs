import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path in the folder of public tables that may stand beside the checkout. */
export const sharedPath = (name) => fileURLToPath(new URL(`../../../shared/${name}`, import.meta.url));

/** Tests that read that folder are skipped without it: `describe.skipIf(!hasShared)`. */
export const hasShared = existsSync(sharedPath('data'));
