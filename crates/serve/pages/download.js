// Saving a file from a page.

import { make } from "./dom.js";

/**
 * The same table as this device's spreadsheet expects it.
 * @param {string} csv With commas.
 */
function forSpreadsheet(csv) {
  // Where the comma is the decimal sign, Excel parts cells at semicolons.
  const separator = (1.5).toLocaleString().includes(",") ? ";" : ",";
  const cells = csv.replace(/(?:"[^"]*")+|[^",\n]+|,|\n/g, (part) => {
    if (part === "," || part === "\n") return part === "," ? separator : "\r\n";
    // With a hyphen, Excel takes a result for a date.
    if (/^(1-0|0-1|1\/2-1\/2)$/.test(part)) return part.replace("-", "–").replaceAll("1/2", "½");
    return part.includes(";") && !part.startsWith('"') ? `"${part}"` : part;
  });
  // Without the mark, it takes the text for the local code page.
  return `\ufeff${cells}`;
}

/**
 * @param {Blob} contents
 * @param {string} name
 */
export async function saveAs(contents, name) {
  const saved = name.endsWith(".csv") ? forSpreadsheet(await contents.text()) : contents;
  make("a", { href: URL.createObjectURL(new Blob([saved])), download: name }).click();
}
