// What passes between the timeline page and the extension.
import type { SourceLocation } from "../../core/model";
import type { ViewState } from "../../core/timeline/navigation";

export type PageRequest =
  { type: "timeline" } | { type: "goToSource"; place: SourceLocation } | { type: "copyDiagram" } | { type: "debug" };

/** The reply to `timeline`. */
export interface Opened {
  /** Where the timeline is stored, so that the panel can be restored. */
  file: string;
  /** The file's text: parsing it once, in the page, is quicker than cloning its objects on the way. */
  json: string;
}

/** What the page keeps across a hide or a reload. */
export interface SavedPage {
  version: 1;
  file: string;
  view?: ViewState;
  scrollTop: number;
}
