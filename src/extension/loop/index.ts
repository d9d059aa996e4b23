import type { App } from "../app";

export function activate(_app: App): void {}
