// The headers with which GitHub, and most other services, refuse a request for now.
import { count } from "../../core/text/count";

type Header = (name: string) => string | null | undefined;

export function isRateLimit(status: number, header: Header): boolean {
  return status === 429 || (status === 403 && (isExhausted(header) || Boolean(header("retry-after"))));
}

/** The seconds that `Retry-After` asks to wait. It may be a number or a date. */
export function retryAfter(header: Header): number | undefined {
  const value = header("retry-after") ?? "";
  const seconds = /^\d+$/.test(value) ? Number(value) : Math.ceil((Date.parse(value) - Date.now()) / 1000);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

export function tryAgainHint(header: Header): string {
  const resetsIn = isExhausted(header) ? Number(header("x-ratelimit-reset")) - Date.now() / 1000 : 0;
  const minutes = Math.ceil((retryAfter(header) ?? resetsIn) / 60) || 1;
  return `Try again in ${count(Math.max(1, minutes), "minute")}.`;
}

function isExhausted(header: Header): boolean {
  return header("x-ratelimit-remaining") === "0";
}
