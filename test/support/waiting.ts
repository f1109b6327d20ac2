/** Conditions to wait for in a browser. */
import type { Locator } from 'playwright-core';
import { expect } from 'vitest';

/** A shorter wait makes a failure cheaper while a test is being written. */
export const UI_TIMEOUT = Number(process.env.EDITOR_WAIT_SECONDS ?? 20) * 1_000;

export interface Point {
  x: number;
  y: number;
}

/** `await eventually(() => locator.textContent()).toBe('…')` asks again until the answer holds. */
export function eventually<Value>(read: () => Value, timeout = UI_TIMEOUT): ReturnType<typeof expect.poll<Value>> {
  return expect.poll(read, { timeout, interval: 20 });
}

/** Waits until keys go to this element or to one inside it. A webview keeps its active element without the focus. */
export async function focusArrives(target: Locator): Promise<void> {
  const hasFocus = () => target.evaluate((element) => document.hasFocus() && element.contains(document.activeElement));
  await eventually(hasFocus).toBe(true);
}

/** Waits until it has stopped moving, as a canvas does a frame after what moves it. */
export async function steady(target: Locator): Promise<void> {
  await (await target.elementHandle())?.waitForElementState('stable');
}

export async function centreOf(target: Locator | Point): Promise<Point> {
  if (!('boundingBox' in target)) return target;
  await steady(target);
  const box = await target.boundingBox();
  if (!box) throw new Error(`${target} is not visible.`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
