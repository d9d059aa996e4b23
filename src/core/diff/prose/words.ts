// The words that tell a description of a value from a value.

/** Words after which a value is a bound, a part or a pattern, and not the value that was wanted. */
export const NOT_EQUALITY =
  /[≤≥≈±]|(?:^|[\s(])(?:[<>]=?|!=|~)(?=[\s\d])|\b(?:at (?:least|most)|up to|(?:more|less|fewer|greater|larger|smaller|higher|lower|longer|shorter|later|earlier|other) than|or|not|non|no|never|within|between |(?:roughly|about|around|within|approx\w*) |around|about|roughly|approx\w*|contain\w*|includ\w*|match\w*|mention\w*|regexp?|pattern|substring|prefix|suffix|(?:start|end|begin)\w* with|(?:one|any|some|multiple|subset) of|close to|above|below|under|over|min(?:imum)?|max(?:imum)?|bound|besides|(?:more|less) then|differ\w*)\b/i;

/** The same kind of words, for the start of a text that would otherwise be taken as a value. */
export const BEGINS_MATCHER =
  /^(?:[<>]=? ?\d|!= |at (?:least|most) |(?:more|less|fewer|greater) than |not |non-|empty |between |one of |(?:is )?anything|(?:something |to )?(?:contain|match|start|end|includ)(?:s|es|ing|e)? |(?:prefix|suffix|substring|regexp?) )/i;

/** Words after a string that say where it should have been found. */
export const CONTAINED = /^ in (?:the )?(?:err|output|response|reply|log|body|message|std(?:out|err))/i;

const ERROR_WORDS =
  /\w: \w|\b(?:EOF|cancell?ed|exceeded|refused|denied|closed|timed out|i\/o timeout|not found|no such|already exists|reset by peer|broken pipe)\b/;

/** Whether a text without quotes reads like what an Error method returns. */
export function isErrorText(text: string): boolean {
  return text.includes(" ") && ERROR_WORDS.test(text.slice(0, 400));
}

/** Single words that describe an outcome. */
export const VAGUE =
  /^(?:an?|the|it|one|none|nothing|something|anything|some|any|more|less|fewer|errors?|err|panic|failure|success|timeout|result|value|values|output|response|data|to|this|that|instead|here|stuck|gone|found|called|non-\w+|different|same|both|neither|empty|zero|unexpected|object|diff|vs\.?|and|but|is|was|not|_|[-+]\w+|[^\w\ue000\ue001]+)\.?$/;
