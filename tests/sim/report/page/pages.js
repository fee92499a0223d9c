// What the tests of the page share: the command, a scratch folder and one browser.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { Browser } = require("./browser.js");

const program = path.resolve(process.argv[2]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stagesim-page-"));
const browser = new Browser(path.join(folder, "chromium"));
const kernelFile = (name) => path.join(__dirname, "kernels", name);
let outputs = 0;

function stagesim(words, status = 0, cwd = folder) {
    const result = spawnSync(program, words, { encoding: "utf8", cwd });
    assert.equal(result.status, status, result.stderr + result.stdout);
    return result.stdout;
}

// Runs the command, and gives the path of the output that `flag` asks for.
function produce(flag, command, file, words, status = 0) {
    const output = path.join(folder, `${++outputs}.${flag}`);
    stagesim([command, file, ...words.split(" "), `--${flag}`, output], status);
    return output;
}

async function visitEveryView() {
    for (let tab = await browser.count("#tabs button"); tab > 0; --tab) {
        await browser.click(`#tabs button:nth-child(${tab})`);
        assert.notEqual(await browser.text("#views > :not([hidden])"), "");
    }
    assert.deepEqual(browser.problems, []);
}

function transposition(side) {
    return `--kernel transpose --global ${side},${side} --local 32,32 --arg side=${side} ` +
        `--arg in=iota:${side * side} --arg out=zeros:${side * side}`;
}

process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));

module.exports = { browser, folder, kernelFile, stagesim, produce, visitEveryView, transposition };
