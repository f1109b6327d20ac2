/** What lies under the pointer. */
import { linkEndOf, nodeIdOf } from './elements';
import type { LinkEnd } from './placing';

const PATH_SAMPLES = 100;

/** The id in the job of the node that holds an element. */
export function nodeAround(target: EventTarget | null): string | undefined {
  const id = target instanceof Element && target.closest('.react-flow__node')?.getAttribute('data-id');
  return id ? nodeIdOf(id) : undefined;
}

/** The link that names the output which an element belongs to. */
export function outputAround(target: EventTarget | null): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>('[data-output]')?.dataset.output : undefined;
}

/** The link under a point of the window, even where a node covers it. Of several, as at a fork, the nearest. */
export function linkAt(x: number, y: number): LinkEnd | undefined {
  const [nearest] = document
    .elementsFromPoint(x, y)
    .filter((element): element is SVGPathElement => element.matches('.react-flow__edge path'))
    .map((path) => ({ path, distance: distanceTo(path, new DOMPoint(x, y)) }))
    .sort((a, b) => a.distance - b.distance);
  const id = nearest?.path.closest('.react-flow__edge')?.getAttribute('data-id');
  return id ? linkEndOf(id) : undefined;
}

function distanceTo(path: SVGPathElement, onScreen: DOMPoint): number {
  const { x, y } = onScreen.matrixTransform(path.getScreenCTM()?.inverse());
  const spacing = path.getTotalLength() / PATH_SAMPLES;
  const points = Array.from({ length: PATH_SAMPLES + 1 }, (_, index) => path.getPointAtLength(index * spacing));
  return Math.min(...points.map((point) => Math.hypot(point.x - x, point.y - y)));
}
