// Starts `playbench lsp` for RON, CSV and schema files, whichever extension gives them their language.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async function (context) {
  const command = vscode.workspace.getConfiguration("playbench").get("program", "playbench");
  const documentSelector = [{ scheme: "file", pattern: "**/*.{ron,csv,schema.json}" }];
  const client = new LanguageClient("playbench", "Playbench", { command, args: ["lsp"] }, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
};
