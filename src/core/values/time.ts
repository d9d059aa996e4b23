/** `Time.String()`, with or without its monotonic reading, or RFC 3339. */
export const TIME =
  /\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d| [+-]\d{4}(?: [A-Z][A-Za-z]{1,5}\b| [+-]\d{2,4}\b)?| UTC| Local)?(?: m=[+-]\d{1,12}\.\d{1,9})?/;

const WHOLE_TIME = new RegExp(`^${TIME.source}$`);
const PARTS = /^(.{10}).(.{8})(?:\.(\d+))? ?(?:(Z|UTC)|([+-]\d\d):?(\d\d))/;
const GO_DATE = /^(\d+), time\.(\w{3})\w*, (\d+), (\d+), (\d+), (\d+), (\d+), time\.(.+)$/;
const MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";

export function isTime(text: string): boolean {
  return WHOLE_TIME.test(text);
}

/** Equal for two texts that name one instant; undefined where the text gives no offset. */
export function instantOf(text: string): string | undefined {
  const parts = isTime(text) ? PARTS.exec(text) : null;
  if (!parts) return undefined;
  const [, date, clock, fraction = "", utc, hours, minutes] = parts;
  const milliseconds = Date.parse(`${date}T${clock}${utc ? "Z" : `${hours}:${minutes}`}`);
  return Number.isNaN(milliseconds) ? undefined : `${milliseconds}.${fraction.padEnd(9, "0")}`;
}

/** The arguments of the `time.Date(…)` that `%#v` prints, as a readable time. */
export function timeOfGoDate(argumentList: string): string | undefined {
  const parts = GO_DATE.exec(argumentList);
  if (!parts) return undefined;
  const [, year = "", month = "", day = "", hour = "", minute = "", second = "", nanoseconds = "", zone] = parts;
  const two = (digits: string | number): string => String(digits).padStart(2, "0");
  const fraction = `.${nanoseconds.padStart(9, "0")}`.replace(/\.?0{0,9}$/, "");
  const date = `${year.padStart(4, "0")}-${two(MONTHS.indexOf(month) / 3 + 1)}-${two(day)}`;
  return `${date} ${two(hour)}:${two(minute)}:${two(second)}${fraction} ${zone === "UTC" ? "+0000 UTC" : zone}`;
}

const SECONDS_TO_1885 = 59453308800n;

/** The instant in the private fields of a `time.Time`: see the comment on that type in Go's source. */
export function instantOfFields(wall: string, ext: string): string | undefined {
  if (!/^\d{1,20}$/.test(wall) || !/^-?\d{1,20}$/.test(ext)) return undefined;
  const bits = BigInt(wall);
  const seconds = bits >> 63n ? SECONDS_TO_1885 + ((bits >> 30n) & 0x1ffffffffn) : BigInt(ext);
  return `${seconds}.${bits & 0x3fffffffn}`;
}
