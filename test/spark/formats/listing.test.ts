import { describeReading } from './reading';

const [ONE, TWO] = ['id\n1\n', 'id\n2\n'];

// prettier-ignore
describeReading('The files at a path', 'csv', {
  'a name with brackets or braces is that name': { files: { 'old [12]/a {b}.csv': ONE, 'old 1/a b.csv': TWO }, path: 'old [12]/a {b}.csv', rows: [[1]] },
  'and otherwise a pattern': { files: { 'a1.csv': ONE, 'a3.csv': TWO }, path: 'a[12].csv', rows: [[1]] },
  'but not where it offers no choice': { files: { 'sales 1.csv': ONE }, path: 'sales [1].csv', error: /no file at .*sales \[1\]\.csv/ },
  'a name with a colon': { files: { '10:30.csv': ONE, 'other.csv': TWO }, path: '10:30.csv', rows: [[1]] },
  'a pattern among such names': { files: { '10:30.csv': ONE, 'other.txt': TWO }, path: '*.csv', rows: [[1]], connect: true },
  'a hidden file in a partition': { files: { 'day=1/jan.csv': ONE, 'day=1/_feb.csv': TWO }, error: /cannot read data\/day=1\/_feb\.csv/, connect: true },
  'a hidden file that a pattern matches': { files: { 'jan.csv': ONE, '_feb.csv': TWO }, path: '*.csv', error: /_feb\.csv.*pathGlobFilter/ },
  'one that is left out': { files: { 'jan.csv': ONE, '_feb.csv': TWO }, options: { pathGlobFilter: '[!_]*' }, rows: [[1]] },
  "Spark's own markers": { files: { 'jan.csv': ONE, _SUCCESS: '', '_temporary/_a.csv': TWO }, rows: [[1]] },
});
