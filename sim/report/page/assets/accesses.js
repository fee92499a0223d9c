// Where the lanes of one access go: to the banks of local memory, or to segments of global memory.
/* global report, element, link, grouped, counted, percent, choiceList, showView, instructions, swatch */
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

// The active lanes, in the windows that the hardware serves one after the other.
function laneWindows({ offsets, window: size }) {
    const windows = [];
    for (let first = 0; first < offsets.length; first += size) {
        windows.push(offsets.slice(first, first + size)
            .map((offset, position) => ({ lane: first + position, offset }))
            .filter(({ offset }) => offset !== null));
    }
    return windows.filter((lanes) => lanes.length > 0);
}

// From the number of each piece of memory of this size to the lanes that touch it.
function lanesByPiece(lanes, bytes, pieceBytes) {
    const pieces = new Map();
    for (const { lane, offset } of lanes) {
        for (let piece = Math.floor(offset / pieceBytes); piece * pieceBytes < offset + bytes; ++piece) {
            pieces.set(piece, [...(pieces.get(piece) || []), { lane, offset }]);
        }
    }
    return pieces;
}

function bankTable(access, lanes) {
    const { banks, bankBytes } = report.accesses;
    const stacks = Array.from({ length: banks }, () => []);
    for (const [word, users] of lanesByPiece(lanes, access.bytes, bankBytes)) {
        stacks[((word % banks) + banks) % banks].push({ word, label: laneRanges(users.map(({ lane }) => lane)) });
    }
    const passes = Math.max(...stacks.map((stack) => stack.length));
    const idealPasses = Math.ceil(stacks.flat().length / banks);
    const rows = Array.from({ length: passes }, (_, pass) => element("tr", element("th", `pass ${pass + 1}`),
        stacks.map(({ [pass]: entry }) => {
            const cell = element(entry ? `td.${pass < idealPasses ? "used" : "conflict"}` : "td", entry && entry.label);
            cell.title = entry ? `lane ${entry.label}: byte ${entry.word * bankBytes} of ${access.array}` : "";
            return cell;
        })));
    return element("table.banks", element("tr", element("th", "bank"), stacks.map((_, bank) => element("th", bank))), rows);
}

function segmentTile(access, segment, users) {
    const size = report.accesses.segmentBytes;
    const start = segment * size;
    const offsets = [...new Set(users.map(({ offset }) => offset))];
    // Wide enough for the lanes' numbers, unless few lanes use it.
    const wanted = offsets.length > 2 ? (segmentSizes.lane * size) / access.bytes : 0;
    const width = Math.max(segmentSizes.narrowest, Math.min(wanted, segmentSizes.widest));
    const pieces = offsets.map((offset) => {
        const lanes = laneRanges(users.filter((user) => user.offset === offset).map(({ lane }) => lane));
        const from = Math.max(offset, start);
        const share = (Math.min(offset + access.bytes, start + size) - from) / size;
        const piece = element("span.used", share * width >= segmentSizes.lane && lanes);
        piece.style.left = `${(100 * (from - start)) / size}%`;
        piece.style.width = `${100 * share}%`;
        piece.title = `lane ${lanes}: byte ${offset} of ${access.array}`;
        return piece;
    });
    const owners = `, ${users.length > 1 ? "lanes" : "lane"} ${laneRanges(users.map(({ lane }) => lane))}`;
    const tile = element("div.segment", element("div.caption", `byte ${grouped(start)}`, owners),
        element("div.bytes.wasted.striped", pieces));
    tile.style.width = `${width}px`;
    return tile;
}

function segmentTiles(access, lanes) {
    const segments = [...lanesByPiece(lanes, access.bytes, report.accesses.segmentBytes)];
    segments.sort(([first], [second]) => first - second);
    return element("div.segments", segments.map(([segment, users]) => segmentTile(access, segment, users)));
}

function accessCost({ banked, count }) {
    return counted(count, banked ? "pass" : "transaction");
}

function accessExplanation(access) {
    const { banks, bankBytes, segmentBytes, inOrder } = report.accesses;
    const key = (...entries) => element("div.legend", entries.map(([look, text]) => element("span", swatch(look), text)));
    if (access.banked) {
        return [element("p", `Words of ${bankBytes} bytes are dealt out over ${banks} banks, and a bank serves one ` +
            "word in each pass. The numbers are lanes."),
        key([{ colour: "written" }, "served at once"], [{ colour: "vermilion" }, "conflict: it waits for its bank"])];
    }
    const rule = inOrder
        ? `Lanes share a transaction only if ${access.window} of them take the elements of one aligned block in order.`
        : `Memory moves whole segments of ${segmentBytes} bytes, however little of one is wanted.`;
    const windows = laneWindows(access);
    const total = (size) => windows.reduce((sum, lanes) => sum + size * lanesByPiece(lanes, access.bytes, size).size, 0);
    return [element("p", `${rule} Each box is a segment, and the numbers are lanes.`),
        key([{ colour: "written" }, "bytes that a lane wants"],
            [{ colour: "read", striped: true }, `wasted bytes: ${percent(1 - total(1) / total(segmentBytes))}`])];
}

function accessPicture(access) {
    const instruction = instructions.get(access.index);
    const windows = laneWindows(access);
    const verdict = access.count > access.ideal
        ? element("span.alarm", `${accessCost(access)}, where ${access.ideal} would do`)
        : element("span.good", `${accessCost(access)}, the fewest possible`);
    return [element("h3", `The ${access.use} '${access.array}': `, verdict,
        element("span.faint", ` (at its worst in work-group 0: wavefront ${access.wavefront})`)),
        element("p", link(`#${access.index}`, () => showView("source").showInstruction(access.index)),
            instruction && [` on line ${instruction.line}: `, element("code", sourceLineOf(instruction).trim())]),
        ...accessExplanation(access),
        element("div.scroller", windows.map((lanes) => [
            windows.length > 1 && element("h2", `Lanes ${laneRanges(lanes.map(({ lane }) => lane))}`),
            (access.banked ? bankTable : segmentTiles)(access, lanes)]))];
}

function buildAccesses(panel) {
    if (!report.accesses || report.accesses.items.length === 0) {
        panel.append(element("p", report.profile ? "The first work-group has no load or store to show."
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
    const list = choiceList("Accesses", rows, (access) => picture.replaceChildren(...accessPicture(access)));
    panel.append(element("p", "Where the lanes of a wavefront go in one load or store."),
        element("div.columns.narrow-first", element("div", element("h2", "Most wasteful first"), list.box), picture));
    list.choose(rows[0]);
    return { showAccess: (access) => list.choose(rows.find((row) => row.item === access)) };
}
