import fc from 'fast-check';

export type Gesture = 'type' | 'mute' | 'undo' | 'redo' | 'save';

/** What a user does on a canvas, each with the pause after it. Many pauses end just as the autosave begins. */
export const gestures = (length: number): fc.Arbitrary<{ gesture: Gesture; pause: number }[]> =>
  fc.array(
    fc.record({
      gesture: fc.constantFrom<Gesture>('type', 'type', 'mute', 'mute', 'undo', 'undo', 'undo', 'redo', 'redo', 'save'),
      pause: fc.oneof(
        fc.nat(30),
        fc.integer({ min: 390, max: 440 }),
        fc.integer({ min: 390, max: 440 }),
        fc.nat(1_200),
      ),
    }),
    { minLength: length, maxLength: length },
  );
