// Back, a reload and the keys, in each view of a small window.
"use strict";

const assert = require("node:assert/strict");
const { before, it } = require("node:test");
const { browser, kernelFile, produce, transposition } = require("./pages.js");

const shown = "#views > :not([hidden])";
const smallWindow = { width: 1024, height: 700 };

// For each view: what takes the keys, keys that choose something else, and what tells the choice.
const keysOfViews = {
    source: ["[aria-label=Instructions]", ["End", "ArrowUp"], ".detail"],
    steps: ["#steps-panel .rows", ["PageDown", "ArrowRight", "ArrowDown"], ".caption"],
    timeline: ["#timeline-panel canvas[tabindex]", ["ArrowDown", "ArrowRight", "ArrowRight", "+"], ".detail"],
    accesses: ["[aria-label=Accesses]", ["End"], "h3"],
    cells: ["#cells-panel canvas", ["PageDown", "ArrowDown", "ArrowRight"], ".detail"],
};

function isInWindow(selector) {
    return browser.call((wanted) => {
        const { top, bottom } = document.querySelector(wanted).getBoundingClientRect();
        return top >= -1 && bottom <= innerHeight + 1;
    }, selector);
}

// The address follows a held key after a short pause.
async function settle() {
    await new Promise((resolve) => setTimeout(resolve, 150));
}

function testView(id, [target, keys, telling]) {
    it(`keeps the place in ${id}`, async () => {
        const choice = () => browser.text(`#${id}-panel ${telling}`);
        await browser.click(`#${id}-tab`);
        const first = await choice();
        await browser.press(target, ...keys);
        const chosen = await choice();
        assert.notEqual(chosen, first);
        assert.ok(await isInWindow(await browser.count(`${target} [aria-selected]`) ? `${target} [aria-selected]` : `${shown} .detail`));

        await browser.click("#figures-tab");
        await browser.goBack();
        assert.equal(await browser.text("#tabs [aria-selected=true]"), await browser.text(`#${id}-tab`));
        assert.equal(await choice(), chosen);

        await settle();
        await browser.reload();
        assert.equal(await choice(), chosen);
        assert.deepEqual(browser.problems, []);
    });
}

module.exports = () => {
    before(() => browser.open(produce("html", "run", kernelFile("views.cl"), transposition(128)), smallWindow));

    Object.entries(keysOfViews).forEach(([id, keys]) => testView(id, keys));

    it("keeps the views that have no choice", async () => {
        await browser.press("#cells-tab", "ArrowRight", "ArrowRight");
        await browser.reload();
        assert.match(await browser.text("#tabs [aria-selected=true]"), /Advice/);
        await browser.goBack();
        assert.match(await browser.text(shown), /Occupancy/);
    });

    it("brings a link's target into the window, and keeps the focus after Enter", async () => {
        await browser.click("#answer .card:last-child .link");
        assert.ok(await isInWindow("[aria-label=Source] [aria-selected]"));
        await browser.click("#timeline-tab");
        await browser.press("#timeline-panel canvas[tabindex]", "Enter");
        assert.equal(await browser.call(() => document.activeElement.getAttribute("aria-label")), "Instructions");
        assert.ok(await isInWindow("[aria-label=Instructions] [aria-selected]"));
    });

    it("renews the detail when the mode changes, and names the other wavefront at a barrier", async () => {
        await browser.click("#source-panel .row", "barrier(CLK");
        assert.match(await browser.text("#source-panel .detail"), /waits for another wavefront's #/);
        await browser.click("#source-panel .row", "tile[y][x] = in");
        const detail = await browser.text("#source-panel .detail");
        await browser.call(() => {
            const mode = document.querySelector("#source-panel select");
            mode.selectedIndex = 1;
            mode.dispatchEvent(new Event("change"));
        });
        assert.notEqual(await browser.text("#source-panel .detail"), detail);
    });
};
