// Where the lanes of one access go: to the banks of local memory, or to segments of global memory.
/* global report, element, link, grouped, counted, percent, choiceList, notePlace, instructions, swatch */
/* global sourceLineOf */
/* exported buildAccesses */

// In pixels.
const segmentSizes = { narrowest: 176, widest: 704, lane: 22 };

// "0-3,7"
function laneRanges(lanes) {
    const runs = [];
    for (const lane of lanes) {
        const last = runs[runs.length - 1];
        if (last && last.to === lane - 1) {
            last.to = lane;
        } else {
            runs.push({ from: lane, to: lane });
        }
    }
    return runs.map(({ from, to }) => (from === to ? `${from}` : `${from}-${to}`)).join(",");
}

// Each row is one of the passes that the model counted.
function bankTable({ passes, repeats, array }) {
    const { banks, bankBytes } = report.accesses;
    const rows = Array.from({ length: repeats }, () => passes).flat().map(({ words, isExtra }, pass) => {
        const cells = Array.from({ length: banks }, () => element("td"));
        for (const [offset, , lanes] of words) {
            const cell = element(isExtra ? "td.conflict" : "td.used", laneRanges(lanes));
            cell.title = `lane ${laneRanges(lanes)}: byte ${offset} of ${array}`;
            cells[(((offset / bankBytes) % banks) + banks) % banks] = cell;
        }
        return element("tr.pass", element("th", `pass ${pass + 1}`), cells);
    });
    return element("table.banks",
        element("tr", element("th", "bank"), Array.from({ length: banks }, (_, bank) => element("th", bank))), rows);
}

// The parts of a transaction that its lanes want, each once.
function wantedPieces({ offsets, bytes }, [start, size, lanes]) {
    return [...new Set(lanes.map((lane) => offsets[lane]))].map((offset) => {
        const from = Math.max(offset, start);
        const length = Math.min(offset + bytes, start + size) - from;
        return { offset, from, length, lanes: lanes.filter((lane) => offsets[lane] === offset) };
    });
}

// One of the transactions that the model counted.
function transactionTile(access, transaction) {
    const [start, size, lanes] = transaction;
    const wanted = wantedPieces(access, transaction);
    // Wide enough for the lanes' numbers, unless few lanes use it.
    const readable = wanted.length > 2 ? (segmentSizes.lane * size) / access.bytes : 0;
    const width = Math.max(segmentSizes.narrowest, Math.min(readable, segmentSizes.widest));
    const pieces = wanted.map(({ offset, from, length, lanes: users }) => {
        const piece = element("span.used", (length / size) * width >= segmentSizes.lane && laneRanges(users));
        piece.style.left = `${(100 * (from - start)) / size}%`;
        piece.style.width = `${(100 * length) / size}%`;
        piece.title = `lane ${laneRanges(users)}: byte ${offset} of ${access.array}`;
        return piece;
    });
    const owners = lanes.length > 0 && `, ${lanes.length > 1 ? "lanes" : "lane"} ${laneRanges(lanes)}`;
    const tile = element("div.segment", element("div.caption", `byte ${grouped(start)}`, owners),
        element("div.bytes.wasted.striped", pieces));
    tile.style.width = `${width}px`;
    return tile;
}

function accessCost({ banked, count }) {
    return counted(count, banked ? "pass" : "transaction");
}

function accessExplanation(access) {
    const { banks, bankBytes, segmentBytes, lanesInOrder } = report.accesses;
    const key = (...entries) => element("div.legend", entries.map(([look, text]) => element("span", swatch(look), text)));
    if (access.banked) {
        return [element("p", `Words of ${bankBytes} bytes are dealt out over ${banks} banks, and a bank serves one ` +
            "word in each pass. The numbers are lanes.",
        access.use.startsWith("atomic") && access.passes.some(({ isExtra }) => isExtra) && " Atomics on one word take turns.",
        access.repeats > 1 && ` The banks lack this atomic, so it is a loop that takes each pass ${access.repeats} times.`),
        key([{ colour: "written" }, "served at once"], [{ colour: "vermilion" }, "conflict: it waits for its bank"])];
    }
    const rule = lanesInOrder > 0
        ? `Lanes share a transaction only if ${lanesInOrder} of them take the elements of one aligned block in order.`
        : `Memory moves whole segments of ${segmentBytes} bytes, however little of one is wanted.`;
    const moved = access.transactions.reduce((sum, [, size]) => sum + size, 0);
    const wanted = access.transactions.flatMap((each) => wantedPieces(access, each)).reduce((sum, { length }) => sum + length, 0);
    return [element("p", `${rule} Each box is a transaction, and the numbers are lanes.`),
        key([{ colour: "written" }, "bytes that a lane wants"],
            [{ colour: "read", striped: true }, `wasted bytes: ${percent(1 - wanted / moved)}`])];
}

function accessPicture(access) {
    const instruction = instructions.get(access.index);
    const verdict = access.count > access.ideal
        ? element("span.alarm", `${accessCost(access)}, where ${access.ideal} would do`)
        : element("span.good", `${accessCost(access)}, the fewest possible`);
    return [element("h3", `The ${access.use} '${access.array}': `, verdict,
        element("span.faint", ` (at its worst in work-group ${report.group}: wavefront ${access.wavefront})`)),
        element("p", link(`#${access.index}`, "source", { instruction: access.index }),
            instruction && [` on line ${instruction.line}: `, element("code", sourceLineOf(instruction).trim())]),
        ...accessExplanation(access),
        element("div.scroller", access.banked ? bankTable(access)
            : element("div.segments", access.transactions.map((each) => transactionTile(access, each))))];
}

function buildAccesses(panel) {
    if (!report.accesses || report.accesses.items.length === 0) {
        panel.append(element("p", report.profile ? "The work-group has no load or store to show."
            : "Banks and segments belong to a device, and nothing was timed on one. 'stagesim run' checks and times."));
        return null;
    }
    const rows = report.accesses.items.map((access) => {
        const instruction = instructions.get(access.index);
        const row = element("div.row", element("span.number", `#${access.index}`),
            element("span.text", `${access.use} '${access.array}'`, instruction && `, line ${instruction.line}`),
            element(access.count > access.ideal ? "b.note.alarm" : "span.note.faint", accessCost(access)));
        row.item = access;
        return row;
    });
    const picture = element("div");
    const list = choiceList("Accesses", rows, (access) => {
        picture.replaceChildren(...accessPicture(access));
        notePlace("accesses", { instruction: access.index });
    });
    panel.append(element("p", "Where the lanes of a wavefront go in one load or store."),
        element("div.columns.narrow-first", element("div", element("h2", "Most wasteful first"), list.box), picture));
    list.choose(rows[0]);
    const show = ({ instruction }) => list.choose(rows.find(({ item }) => item.index === instruction) || rows[0]);
    return { show, focused: list.box };
}
