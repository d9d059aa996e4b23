// A scrolling list of which only the rows in view are drawn.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Viewport {
  scroller: RefObject<HTMLDivElement | null>;
  scrollTop: number;
  width: number;
  height: number;
}

/** The element takes the focus whenever the page has it and nothing else does. */
export function useViewport(savedTop: number, saveTop: (scrollTop: number) => void): Viewport {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(savedTop);
  const [size, setSize] = useState({ width: window.innerWidth, height: window.innerHeight });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    element.scrollTop = scrollTop;
    element.onscroll = (): void => {
      setScrollTop(element.scrollTop);
      saveTop(element.scrollTop);
    };
    const focus = (): void => {
      if (document.hasFocus() && document.activeElement === document.body) element.focus();
    };
    focus();
    window.addEventListener("focus", focus);
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => {
      window.removeEventListener("focus", focus);
      observer.disconnect();
    };
  }, []);
  return { scroller, scrollTop, ...size };
}

/** Scrolls as little as it can to a row that is near, and centres one that is far. */
export function bringIntoView(element: HTMLElement, top: number, rowHeight: number): void {
  const { scrollTop, clientHeight } = element;
  const isFar = top < scrollTop - rowHeight || top > scrollTop + clientHeight;
  if (isFar) element.scrollTop = top - clientHeight / 2;
  else element.scrollTop = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
}
