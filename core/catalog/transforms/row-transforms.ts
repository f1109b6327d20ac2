import type { NodeEntry } from '../../metamodel/entry';
import { cast } from './cast';
import { cleanNames } from './clean-names';
import { distinct } from './distinct';
import { drop } from './drop';
import { dropDuplicates } from './drop-duplicates';
import { explode } from './explode';
import { fillNa } from './fill-na';
import { filter } from './filter';
import { flatten } from './flatten';
import { groupBy } from './group-by';
import { keepLatest } from './keep-latest';
import { limit } from './limit';
import { rename } from './rename';
import { repartition } from './repartition';
import { sample } from './sample';
import { select } from './select';
import { sort } from './sort';
import { sqlTransform } from './sql-transform';
import { struct } from './struct';
import { unpivot } from './unpivot';
import { windowTransform } from './window';
import { withColumn } from './with-column';

/** The transforms that make rows out of one input and do nothing else. */
export const ROW_TRANSFORMS: readonly NodeEntry[] = [
  filter,
  select,
  withColumn,
  cast,
  rename,
  cleanNames,
  drop,
  fillNa,
  struct,
  flatten,
  groupBy,
  windowTransform,
  sort,
  limit,
  sample,
  distinct,
  dropDuplicates,
  keepLatest,
  explode,
  unpivot,
  repartition,
  sqlTransform,
];
