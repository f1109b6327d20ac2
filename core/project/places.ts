/** Tells when two sources or destinations, in any files, mean the same table or folder. */
import { hash } from '../analysis/columns/fingerprints';
import { isAbsolutePath, isTableName, pathParts, SERVER_OPTIONS } from '../analysis/locations';
import { formatOf } from '../catalog/formats/formats';
import { optionOf } from '../catalog/formats/options';
import type { Param } from '../model/job';
import { warehouseTable, type Pipeline, type Step } from '../pipeline/model/pipeline';
import { asText, type Json, type JsonObject } from '../syntax/json';
import { splitPlaceholders } from '../syntax/placeholders';

/** What a pipeline's step gives to the job or query that it runs. */
export interface Home {
  folder: string;
  warehouse: string;
  catalog: string | undefined;
  /** The step's own values, which stay. */
  given: JsonObject;
  params: readonly Param[];
}

export interface Place {
  /** A hash, since a path or a server's options may hold a secret. */
  key: string;
  /** What the key is made from, with `{name}` for a parameter that has no value. */
  location: string;
  name: string;
  /** False where only part of it is meant, or where a run's parameter chooses which table it is. */
  isExact: boolean;
  /** In a pipeline's warehouse, in the project's folders, or elsewhere, where others may have made it. */
  lies: 'warehouse' | 'project' | 'elsewhere';
}

/** Where a job's paths start, and what fills their parameters. */
export interface Setting {
  folder: string;
  params: readonly Param[];
  home: Home | undefined;
}

export function homesOf({ warehouse, catalog, params }: Pipeline, step: Step, folder: string): Home[] {
  return (step.forEach.length > 0 ? step.forEach : [{}]).map((set) => ({
    folder,
    warehouse,
    catalog,
    given: { ...step.params, ...set },
    params,
  }));
}

/** The same for every spelling of a file's path. */
export const fileKey = (path: string, folder?: string): string => pathParts(path, folder).join('/');

export function placeOf(values: JsonObject, setting: Setting): Place | undefined {
  const format = formatOf(asText(values.format));
  const open = filled(asText(values.path), (name) => setting.home?.given[name]);
  const path = withDefaults(open, setting);
  if (!format || path === '') return undefined;
  const isNamed = format.location === 'name' || (format.location === 'table' && isTableName(path));
  const isExact = !(isNamed ? /\{[^.]*$/ : /\{[^/\\]*[/\\]?$/).test(open);
  if (!isNamed) return folderPlace(path, setting.folder, isExact);

  const table = ['delta', 'view'].includes(format.format) ? warehouseTable(path.replace(/\{\w+\}/g, '_')) : undefined;
  if (table && setting.home?.warehouse) {
    const name = path.toLowerCase().replace(/`|^spark_catalog\./g, '');
    const folder = `${withDefaults(setting.home.warehouse, setting)}/${name.replace('.', '/')}`;
    return { ...folderPlace(folder, setting.home.folder, isExact), name, lies: 'warehouse' };
  }
  const isInCatalog = format.location === 'table' || format.format === 'view';
  const server = (isInCatalog ? ['warehouse', 'scope'] : SERVER_OPTIONS).map((name) => optionOf(values, name) ?? '');
  const name = isInCatalog ? path.toLowerCase().replace(/`|^spark_catalog\./g, '') : path;
  const catalog = table && setting.home?.catalog ? `${withDefaults(setting.home.catalog, setting).toLowerCase()}.` : '';
  const fullName = (catalog + name).replace(/^spark_catalog\./, '');
  const location = `${isInCatalog ? 'catalog' : format.format} ${hash(server.join())} ${fullName}`;
  return { key: hash(location), location, name, isExact, lies: 'elsewhere' };
}

function folderPlace(address: string, folder: string, isExact: boolean): Place {
  // A URL's login and signature are no part of the place, and are never shown.
  const path = address.replace(/(?<=:\/\/)[^/:]*:[^/]*@|\?\w+=.*/g, '');
  // A pattern of files, or a partition, is a part of the folder above it.
  const whole = path.replace(/(?:[/\\](?:[^/\\]*[*=][^/\\]*)?)+$/, '');
  const location = fileKey(whole, folder);
  return {
    key: hash(location),
    location,
    name: whole.replace(/^(?:\.\.?[/\\])+/, ''),
    isExact: whole === path.replace(/[/\\]+$/, '') && isExact,
    lies: isAbsolutePath(whole) ? 'elsewhere' : 'project',
  };
}

/** The places that a run's parameters could make of this one, if it has any with no value. */
export function patternOf({ location }: Place): RegExp | undefined {
  const pieces = location.split(/(?:\$?\{[\w:]+\})+/);
  if (pieces.length === 1) return undefined;
  // Only its ends count, which keeps the match linear.
  const [first, last] = [pieces[0], pieces.at(-1)].map((piece = '') => piece.replace(/\W/g, '\\$&'));
  return new RegExp(`^${first}${pieces.length > 2 ? '.*' : '[^/]*'}${last}$`);
}

function withDefaults(text: string, { home, params }: Setting): string {
  const declared = [...(home?.params ?? []), ...params];
  return filled(
    text,
    (name) =>
      home?.given[name] ?? declared.find((param) => param.name === name && param.default !== undefined)?.default,
  );
}

function filled(text: string, valueOf: (name: string) => Json | undefined): string {
  const pieces = splitPlaceholders(text).map((piece) => {
    if (typeof piece === 'string') return piece;
    const value = piece.kind === 'param' ? valueOf(piece.name) : undefined;
    return value === undefined || typeof value === 'object' ? text.slice(piece.start, piece.end) : String(value);
  });
  return pieces.join('');
}
