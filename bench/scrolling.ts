import type { Editor } from "../test/support/editor";

interface Frames {
  median: number;
  p95: number;
  blank: number;
}

/** Scrolls the open page's element with that id, and says how its frames did. `row` selects a row that is drawn. */
export async function timeScrolling(editor: Editor, id: string, row: string): Promise<string> {
  const frame = await (await editor.webview.locator("body").elementHandle())?.ownerFrame();
  const frames = await frame?.evaluate<Frames>(`new Promise((done) => {
    const list = document.getElementById("${id}"), frames = [];
    let last = performance.now(), blank = 0;
    const step = (now) => {
      frames.push(now - last);
      last = now;
      const { left, right, top } = list.getBoundingClientRect();
      if (![left + 40, right - 60].some((x) => document.elementFromPoint(x, top + 40)?.closest("${row}"))) blank++;
      list.scrollTop += 110;
      if (frames.length < 300) return requestAnimationFrame(step);
      frames.sort((a, b) => a - b);
      done({ median: frames[150], p95: frames[285], blank });
    };
    requestAnimationFrame(step);
  })`);
  return `110 pixels a frame for 300 frames: ${frames?.median.toFixed(1)} ms a frame (95th percentile ${frames?.p95.toFixed(1)} ms), ${frames?.blank} frames with rows missing.`;
}
