/** Which names say that their value is a secret: those of parameters, options, settings and columns alike. */

// These count inside a longer word too, as in `PGPASSWORD`.
const STEMS = 'passw(?:or)?d?|pass ?phrase|pwd|secret(?!ar)|token(?!i[sz])|credential|authori[sz]ation|jaas';
// Most keys are a table's.
const KEYS = '(?:api|access|private|account|encryption|signing|master|session|license|ssh|sse|keystore) ?key(?!word)';
const WORDS = String.raw`\b(?:salt|pepper|azure sas|sas (?:key|ur[il])|access signature|auth user info)\b`;
// Anywhere but at the end, these are ordinary words.
const LAST_WORDS = String.raw`\b(?:pass|pw|sas|auth)$`;

const TERM = new RegExp(`${STEMS}|${KEYS}|${WORDS}|${LAST_WORDS}`);
const FINAL_TERM = new RegExp(`(?:${TERM.source})s?$`);

// prettier-ignore
const ATTRIBUTES = [
  'algorithm', 'arn', 'bit', 'class', 'column', 'count', 'date', 'dir', 'enabled', 'endpoint', 'expiry', 'file',
  'folder', 'format', 'interval', 'length', 'lifetime', 'limit', 'location', 'name', 'path', 'policy', 'provider',
  'ratio', 'scope', 'size', 'timeout', 'ttl', 'type', 'version',
];

/** Names that say something about a secret, and do not hold it. Any other name with a term in it counts. */
const ABOUT_A_SECRET = [
  new RegExp(`(?: |(?:${STEMS}|key)s?)(?:${ATTRIBUTES.join('|')})s?$`),
  /^(?:has|is|use|enable|require) /,
  /(?:token|authori[sz]ation|endpoint) ur[il]$/,
  // A language model's tokens.
  /\b(?:max|min|n|num|total|input|output|prompt|completion)(?: [a-z]+)? ?tokens$|\btokens (?:per|used)\b/,
  // A salt that spreads a skewed key.
  /\bsalt (?:buckets|factor)$/,
  // These name a secret that Kubernetes holds.
  /^spark kubernetes .*(?:secrets|secret key ref)\b/,
];

export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return TERM.test(words) && !ABOUT_A_SECRET.some((pattern) => pattern.test(words));
}

/** Stricter, for a name in running text: `access_token`, but not `token_id`. */
export function endsInSecretName(name: string): boolean {
  return FINAL_TERM.test(wordsOf(name)) && isSecretName(name);
}

/** `fs.s3a.secretKey2` gives `fs s a secret key`. */
function wordsOf(name: string): string {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  // A capital in the middle of a stem, as in `passWord`, is no break.
  return (words.match(/[a-z]+/g) ?? []).join(' ').replace('pass word', 'password');
}
