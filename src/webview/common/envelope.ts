// How any page's requests and the extension's replies travel.

export interface PageMessage<Request> {
  id: number;
  request: Request;
}

export type HostMessage = { id: number; result: unknown } | { id: number; error: string };
