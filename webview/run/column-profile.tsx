import type { ReactElement } from 'react';
import type { ColumnProfile } from '../../core/run/preview';
import { counted } from '../../core/run/wording';
import { cellText } from './cells';

export function countsText({ nulls, empty, distinct }: ColumnProfile): string {
  const counts = Object.entries({ distinct, null: nulls, empty }).filter(
    ([word, count]) => count > 0 || word === 'distinct',
  );
  return counts.map(([word, count]) => `${count.toLocaleString('en')} ${word}`).join(', ');
}

function rangeOf({ min, max }: ColumnProfile): string {
  if (min === null) return '';
  return min === max ? cellText(min) : `${cellText(min)} → ${cellText(max)}`;
}

/** All of a profile in words, a line for each fact and each bar. */
export function profileText(profile: ColumnProfile): string {
  const bars = profile.histogram.map(({ label, count }) => `${cellText(label)}: ${counted(count, 'row')}`);
  return [countsText(profile), rangeOf(profile), ...bars].filter(Boolean).join('\n');
}

export function ProfileSketch({ profile }: { profile: ColumnProfile }): ReactElement {
  const tallest = Math.max(1, ...profile.histogram.map(({ count }) => count));
  return (
    <div className="profile" role="img" aria-label={profileText(profile)}>
      <div className="profile-bars">
        {profile.histogram.map(({ label, count }, index) => (
          <span key={index} title={`${cellText(label)}: ${counted(count, 'row')}`}>
            <span style={{ height: count > 0 ? `max(2px, ${(100 * count) / tallest}%)` : 0 }} />
          </span>
        ))}
      </div>
      <div title={rangeOf(profile)}>{rangeOf(profile)}</div>
      <div>{countsText(profile)}</div>
    </div>
  );
}
