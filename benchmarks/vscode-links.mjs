// Prints the links that VS Code's Markdown service calls broken, as JSON: [source, line, target as written].
// Arguments: the folder that holds node_modules, and the project.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const [packages, root] = process.argv.slice(2);
const require = createRequire(path.join(packages, "index.js"));
const service = await import(pathToFileURL(require.resolve("vscode-markdown-languageservice")));
const { TextDocument } = require("vscode-languageserver-textdocument");
const { URI } = require("vscode-uri");
const markdownIt = require("markdown-it")({ html: true });

const stat = (file) => fs.statSync(file, { throwIfNoEntry: false });
const files = fs.readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".md"));
const documents = new Map(
  files.map((file) => {
    const uri = URI.file(path.join(root, file));
    return [uri.fsPath, TextDocument.create(uri.toString(), "markdown", 1, fs.readFileSync(uri.fsPath, "utf8"))];
  }),
);
const never = () => ({ dispose() {} });
const language = service.createLanguageService({
  logger: { level: service.LogLevel.Off, log() {} },
  parser: { slugifier: service.githubSlugifier, tokenize: async (each) => markdownIt.parse(each.getText(), {}) },
  workspace: {
    workspaceFolders: [URI.file(root)],
    onDidChangeMarkdownDocument: never,
    onDidCreateMarkdownDocument: never,
    onDidDeleteMarkdownDocument: never,
    getAllMarkdownDocuments: async () => documents.values(),
    hasMarkdownDocument: (uri) => documents.has(uri.fsPath),
    openMarkdownDocument: async (uri) => documents.get(uri.fsPath),
    stat: async (uri) => stat(uri.fsPath) && { isDirectory: stat(uri.fsPath).isDirectory() },
    readDirectory: async () => [],
  },
});

const checks = ["References", "FragmentLinks", "FileLinks", "MarkdownFileLinkFragments"];
const options = { ignoreLinks: [], ...Object.fromEntries(checks.map((name) => [`validate${name}`, "warning"])) };
const token = { isCancellationRequested: false, onCancellationRequested: never };
const reports = [];
for (const [file, document] of documents) {
  for (const { range } of await language.computeDiagnostics(document, options, token)) {
    const written = document.getText(range);
    reports.push([path.relative(root, file), range.start.line, written]);
  }
}
console.log(JSON.stringify(reports));
