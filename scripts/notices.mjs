// The licences of the packages that the bundles contain.
import { readdirSync, readFileSync } from "node:fs";

/** @param {string[]} inputs the paths of the bundled files @returns {string} */
export function noticesFor(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
    return `${name} ${version} (${license})\n\n${texts.join("\n\n") || `By ${author?.name ?? author}.`}`;
  });
  return `Flakelens bundles these packages.\n${[...new Set(notices)]
    .sort()
    .map((notice) => `\n${"=".repeat(80)}\n${notice}\n`)
    .join("")}`;
}
