import type { NodeEntry } from '../../metamodel/entry';
import { checkpoint } from './checkpoint';
import { collect } from './collect';
import { concat } from './concat';
import { debug } from './debug';
import { include } from './include';
import { join } from './join';
import { pythonTransform } from './python-transform';
import { ROW_TRANSFORMS } from './row-transforms';
import { stopIfEmpty } from './stop-if-empty';
import { union } from './union';

export const TRANSFORMS: readonly NodeEntry[] = [
  ...ROW_TRANSFORMS,
  pythonTransform,
  join,
  union,
  concat,
  checkpoint,
  collect,
  stopIfEmpty,
  debug,
  include,
];
