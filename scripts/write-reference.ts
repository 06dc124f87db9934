import { readFileSync, writeFileSync } from 'node:fs';
import { generatedParts, MARK } from './reference.js';

for (const [page, part] of generatedParts()) {
  writeFileSync(page, readFileSync(page, 'utf8').split(MARK)[0]! + MARK + part);
}
