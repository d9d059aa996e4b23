// In the extension's bundle this stands for vscode-languageserver, which takes longer to load than activation may.
// The files in server/protocol use it only to name their messages, and the client reads only that name.

class Message {
  constructor(readonly method: string) {}
}

export { Message as NotificationType, Message as RequestType };
