"use strict";

const assert = require("node:assert/strict");
const { it } = require("node:test");
const { browser, kernelFile, stagesim, produce } = require("./pages.js");

// For each access: its heading, the count that this gives, and the passes or transactions that are drawn.
function readPictures() {
    return [...document.querySelectorAll("#accesses-panel .row")].map((row) => {
        row.click();
        const heading = document.querySelector("#accesses-panel h3").textContent;
        const counted = Number(heading.match(/: ([\d,]+) (pass|transaction)/)[1].replace(",", ""));
        return { heading, counted, drawn: document.querySelectorAll("#accesses-panel :is(tr.pass, .segment)").length };
    });
}

module.exports = () => {
    const devices = [...stagesim(["devices"]).matchAll(/^(\w+) +(?:estimated|fitted|measured) /gm)].map(([, name]) => name);
    assert.ok(devices.includes("g80") && devices.includes("h100"));
    for (const device of devices) {
        it(`draw what the model counted on ${device}`, async () => {
            const hasAtomics = !["rv730", "g80"].includes(device);
            const launch = `--kernel patterns -D HAS_ATOMICS=${Number(hasAtomics)} --device ${device} --global 64 --local 64 --no-advice`;
            await browser.open(produce("html", "profile", kernelFile("views.cl"), launch));
            await browser.click("#accesses-tab");
            const pictures = await browser.call(readPictures);
            assert.ok(pictures.length >= 10);
            assert.equal(pictures.some(({ heading }) => heading.includes("atomic")), hasAtomics);
            pictures.forEach(({ heading, counted, drawn }) => assert.equal(drawn, counted, heading));
        });
    }
};
