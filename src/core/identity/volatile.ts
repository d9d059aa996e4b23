// What differs between two occurrences of one flake becomes `#`.
// Every pattern starts at a boundary or has bounded repeats, so none is quadratic.

const MASK = "#";

/** In order: each sees what the ones above left. */
const VOLATILE: [RegExp, string][] = [
  // The temporary folder of Linux, macOS and Windows, and the random folder in it.
  [/(?:\/private)?\/var\/folders\/[^\s/]{1,9}\/[^\s/]{1,60}\/T\/+[^\s/"':]{1,200}/g, MASK],
  [/(?<![\w.])(?:\/[\w.-]{1,60}){0,6}?\/(?:tmp|_temp|_tmp)\/+[^\s/"':]{1,200}/g, MASK],
  [/\b[A-Za-z]:(?:[\\/]{1,2}[^\s\\/]{1,60}){0,6}?[\\/]{1,2}(?:Temp|_temp|tmp)[\\/]{1,2}[^\s\\/"':]{1,200}/g, MASK],
  [/\\{1,2}(?=[\w.#-]{2})/g, "/"],
  // A checkout lies elsewhere on every machine.
  [/(?<![\w./@~:-])(?:[A-Za-z]:)?(?:[\w.@~-]{0,80}\/){1,24}(?=[\w.-]{1,80}\.go\b)/g, ""],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, MASK],
  [/\[[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}\](?=:\d)|\blocalhost(?=:\d)/gi, MASK],
  [/\b(?:[\da-f]{2}:){5}[\da-f]{2}\b/gi, MASK],
  [/\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day),? (?=\d|[A-Z][a-z]{2} )/g, ""],
  [/\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) (?=\d)/g, ""],
  [/(?<=\d) (?:(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber)\b/g, ""],
  [/(?<=\d) (?:UTC|GMT|[A-Z]{1,3}[SD]?T)\b(?: m=[+-][\d.]{1,30})?/g, ""],
  // Kubernetes' generated suffixes have no vowels, and need not have a digit.
  [/(?<=\w[-_])[bcdfghj-np-tv-xz2-9]{5,10}\b/g, MASK],
  [/\b[a-f]{7,}\b/g, MASK],
];

const WORD = /[\p{L}\p{N}]+/gu;
const DIGIT = /\d/;
/** A number's sign and parts, or a list whose length varies. */
const MASKS = /(?:(?<!\w)[-+])?#(?:[-+.:,/ ]{0,2}#)*/g;

/** One line of text, with single spaces and with times, addresses, ports, ids and temporary paths masked. */
export function maskVolatile(text: string): string {
  let masked = collapseSpace(text);
  for (const [pattern, replacement] of VOLATILE) masked = masked.replace(pattern, replacement);
  return masked.replace(WORD, (word) => (DIGIT.test(word) ? MASK : word)).replace(MASKS, MASK);
}

export function collapseSpace(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
