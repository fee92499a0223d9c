// The debugger's tables: values across the lanes and in an array, and the story of one of them.
/* global element, link, counted, actorName, StepLog */
/* exported placeOfEntry, laneTable, arrayTable, storyOf, flightList */

// Of a longer array, the table has the part around the cell that matters.
const mostCellsShown = 2048;

function placeOfEntry(entry) {
    const { step, entries } = entry.effect;
    return { step: step.number, effect: step.effects.indexOf(entry.effect), entry: entries.indexOf(entry) };
}

function isUnwritten({ effect: { kind, target }, origin, isOutside }, log) {
    const startsUnwritten = target.space === "local" || target.space === "private";
    return kind === "read" && startsUnwritten && !origin && !isOutside && log.firstWhole === 0 && !log.hasPeers;
}

// A cell of a table. Its `entry` says whose value it shows.
function valueCell(log, entry, caption) {
    if (!entry) {
        return element("td");
    }
    const lacksValue = isUnwritten(entry, log) || (entry.isOutside && entry.effect.kind === "read");
    const isFaulty = entry.rival || entry.hasUnseenRival || entry.isOutside || entry.isStale || lacksValue;
    const cell = element(isFaulty ? "td.value.faulty" : "td.value", caption && element("small", caption),
        lacksValue ? "?" : String(entry.value));
    cell.entry = entry;
    return cell;
}

function accessRow(log, effect, lanes) {
    const byLane = new Map(effect.entries.map((entry) => [entry.lane, entry]));
    const { target } = effect;
    return element(`tr.${effect.kind}`, element("th", `${effect.kind}s `, element("b", target.name)), lanes.map((lane) => {
        const entry = byLane.get(lane);
        return valueCell(log, entry, entry && StepLog.nameOf(target, entry.cell).slice(target.name.length));
    }));
}

function variableRows(log, step, lanes) {
    const rows = log.variables.map((variable) =>
        ({ variable, entries: lanes.map((lane) => log.writeAt(step, variable, step.wavefront * log.width + lane)) }))
        .filter(({ entries }) => entries.some(Boolean));
    return rows.map(({ variable, entries }) => {
        const hasNamesake = rows.some((other) => other.variable !== variable && other.variable.name === variable.name);
        const isNew = entries.some((entry) => entry && entry.effect.step === step);
        return element(isNew ? "tr.variable.write" : "tr.variable",
            element("th", element("b", variable.name), hasNamesake && ` of line ${variable.line}`),
            entries.map((entry) => valueCell(log, entry)));
    });
}

// What the step's line read and wrote, and then each variable. A column is a lane.
function laneTable(log, step) {
    const first = step.wavefront * log.width;
    const lanes = Array.from({ length: Math.min(log.width, log.items - first) }, (_, lane) => lane);
    const accesses = step.effects.filter(({ kind }) => kind === "read" || kind === "write");
    const rows = [element("tr", element("th", "work-item"), lanes.map((lane) => element("th", first + lane))),
        ...accesses.map((effect) => accessRow(log, effect, lanes)), ...variableRows(log, step, lanes)];
    for (const lane of lanes.filter((each) => !step.lanes.includes(each))) {
        rows.forEach((row) => row.children[lane + 1].classList.add("inactive"));
    }
    return element("table.values.code", rows);
}

// The values that an array holds after the step, around one cell. `item` is whose copy of a private array is meant.
function arrayTable(log, step, array, { item, cell: centre = 0 }) {
    const { shape, scalars, size } = array;
    const rowLength = shape.length > 1 ? shape.at(-1) * scalars : Infinity;
    const columns = Math.min(rowLength <= 128 ? rowLength : 16 * scalars, size, 128);
    const rowCount = Math.ceil(size / columns);
    const shownRows = Math.min(rowCount, Math.ceil(mostCellsShown / columns));
    const firstRow = Math.max(0, Math.min(Math.floor(centre / columns - shownRows / 2), rowCount - shownRows));
    const inFlight = log.inFlightAt(step);
    const read = new Set(step.effects.filter(({ kind, target }) => kind === "read" && target === array)
        .flatMap(({ entries }) => entries.map(({ cell }) => cell)));
    const cellAt = (cell) => {
        const entry = log.writeAt(step, array, item, cell);
        const shown = valueCell(log, entry);
        shown.classList.toggle("write", Boolean(entry) && entry.effect.step === step);
        shown.classList.toggle("read", read.has(cell));
        shown.classList.toggle("striped", Boolean(entry) && inFlight.includes(entry.effect));
        shown.title = StepLog.nameOf(array, cell);
        return shown;
    };
    return element("table.values.code", Array.from({ length: shownRows }, (_, row) => {
        const start = (firstRow + row) * columns;
        return element("tr", element("th", StepLog.nameOf(array, start)),
            Array.from({ length: Math.min(columns, size - start) }, (__, column) => cellAt(start + column)));
    }));
}

function entryLink(entry) {
    const { kind, step } = entry.effect;
    const actor = kind === "copy" ? "the copy" : `the ${kind} by ${actorName(entry.item)}`;
    return link(`${actor} on line ${step.line}`, "steps", placeOfEntry(entry));
}

function readStory(log, entry) {
    const { write, copies } = log.trace(entry);
    if (entry.isStale) {
        return [element("b.alarm", "Stale: "), "it overtakes ", entryLink(write), ", which is not acknowledged yet."];
    }
    if (write) {
        return ["It comes from ", entryLink(write), copies.reverse().map((copy) => [", through ", entryLink(copy)]), "."];
    }
    return isUnwritten(entry, log) ? element("b.alarm", "Nothing has written it.") : "No step that is shown wrote it.";
}

function storyOf(log, entry) {
    const { effect: { kind, target, source, step }, item, cell, value, sourceCell, origin, rival } = entry;
    const name = element("code", StepLog.nameOf(target, cell));
    const actor = kind === "copy" ? "A copy" : actorName(item).replace("w", "W");
    const hasValue = kind !== "read" || !(entry.isOutside || isUnwritten(entry, log));
    const deed = kind === "read" ? [" reads ", name, hasValue && ` as ${value}`] : [" sets ", name, ` to ${value}`];
    let rest = kind === "read" && readStory(log, entry);
    if (entry.isOutside) {
        rest = element("b.alarm", "That is out of bounds.");
    } else if (rival) {
        rest = [element("b.alarm", "A race: "), "nothing orders it with ", entryLink(rival), "."];
    } else if (entry.hasUnseenRival) {
        rest = [element("b.alarm", "A race: "), `${log.finding.message}. To step through another work-group, give --group.`];
    } else if (kind === "copy" && sourceCell >= 0) {
        rest = ["It takes that from ", element("code", StepLog.nameOf(source, sourceCell)),
            origin && [", which comes from ", entryLink(origin)], "."];
    }
    return element("p", actor, deed, ` on line ${step.line}. `, rest);
}

function flightList(log, step) {
    const mostListed = 4;
    const flights = log.inFlightAt(step);
    const describe = ({ kind, target, source, entries, step: start }) => {
        const cells = `${counted(entries.length, "cell")} of ${target.name}`;
        const what = { write: `wavefront ${start.wavefront}'s writes to ${cells}, not acknowledged`,
            copy: `a copy of ${cells} from ${source && source.name}`, product: `a product that reads ${target.name}` }[kind];
        return [what, " (", link(`line ${start.line}`, "steps", { step: start.number }), ")"];
    };
    return flights.length > 0 && [element("b", "In flight: "),
        flights.slice(-mostListed).map((effect, position) => [position > 0 && "; ", describe(effect)]),
        flights.length > mostListed && `; and ${flights.length - mostListed} more`, "."];
}
