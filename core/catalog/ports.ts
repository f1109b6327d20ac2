/** A node's inputs and outputs: what the catalog declares, with what the job links to them. */
import type { InputSlot, OutputSlot } from '../metamodel/entry';
import { ONE_INPUT, ONE_OUTPUT } from '../metamodel/shapes';
import type { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import { linkAt, linkTo, nameOfHandle, type Handle } from '../model/links';
import { isQualityDestination } from '../model/judges';
import { entryOf } from './catalog';

export interface InputPort {
  handle: Handle;
  label: string;
  /** A link to a `spare` port adds an input. A `stray` one holds a link that the node's type does not take. */
  need: 'required' | 'optional' | 'spare' | 'stray';
  link: string | undefined;
}

export interface OutputPort extends OutputSlot {
  /** The text that links to it. */
  link: string;
  /** Something links to it, though the node's type has no such port. */
  stray?: true;
}

const inputSlotsOf = (type: string, values: JobNode['values']): readonly InputSlot[] =>
  (entryOf(type)?.inputs ?? ONE_INPUT)(values);

const outputSlotsOf = (type: string): readonly OutputSlot[] => entryOf(type)?.outputs ?? ONE_OUTPUT;

/** These three take a node of an unknown type for a plain transform. */
export const takesInput = (type: string): boolean => inputSlotsOf(type, {}).length > 0;
export const hasOutput = (type: string): boolean => outputSlotsOf(type).length > 0;
export const hasPort = (type: string, port: string | undefined): boolean =>
  outputSlotsOf(type).some((slot) => slot.port === port);

/** Notes and quality destinations lie outside the flow. */
export const hasRows = (type: string): boolean => entryOf(type) !== undefined && (hasOutput(type) || takesInput(type));

export const hasPreview = (type: string): boolean => hasRows(type) || isQualityDestination(type);

/** Every link of the node is at one of these. The spare ones come last. */
export function inputPortsOf(node: JobNode): InputPort[] {
  const declared = inputSlotsOf(node.type, node.values).map(({ handle, label, need }): InputPort => ({
    handle,
    label,
    need: need ?? 'required',
    link: linkAt(node, handle),
  }));
  const others = node.links
    .filter((link) => !declared.some(({ handle }) => handle === link.handle))
    .map(({ handle, from, implied }): InputPort => ({
      handle,
      label: nameOfHandle(handle) ?? handle,
      need: implied ? 'optional' : 'stray',
      link: from,
    }));
  return [
    ...declared.filter(({ need }) => need !== 'spare'),
    ...others,
    ...declared.filter(({ need }) => need === 'spare'),
  ];
}

/** With `graph`, every link from the node starts at one of these. */
export function outputPortsOf(node: JobNode, graph?: Graph): OutputPort[] {
  const linkedPorts = new Set(graph?.edgesFrom(graph.node(node.id) ?? node).map(({ source }) => source.port));
  const strays = [...linkedPorts].filter((port) => !hasPort(node.type, port));
  return [
    ...outputSlotsOf(node.type),
    ...strays.map((port) => ({ port, label: port ?? 'Output', stray: true as const })),
  ].map((slot) => ({ ...slot, link: linkTo(node.id, slot.port) }));
}

/** A source, or any other node that gives rows with no input. */
export const startsFlow = (node: JobNode): boolean =>
  node.type === 'source' ||
  (hasOutput(node.type) && node.links.length === 0 && inputPortsOf(node).every(({ need }) => need !== 'required'));
