// Lays a compute unit's timeline out in rows. Work-groups that follow each other share a slot, and so its rows.
/* global reasons */
/* exported copyInFlight, timelineRows, issuingIntervals */

const copyInFlight = { name: "copy in flight", colour: "sky", striped: true, meaning: "data is on its way", why: "" };

// Each has its rows' intervals by label. They come in the order in which they start.
function timelineGroups({ rows, copies }) {
    const groups = new Map();
    const add = (label, interval) => {
        const group = groups.get(interval.group) || { id: interval.group, begin: Infinity, end: 0, rows: new Map() };
        groups.set(group.id, group);
        group.begin = Math.min(group.begin, interval.begin);
        group.end = Math.max(group.end, interval.end);
        if (!group.rows.has(label)) {
            group.rows.set(label, []);
        }
        group.rows.get(label).push(interval);
    };
    for (const [group, wavefront, numbers] of [...rows].sort((first, second) => first[1] - second[1])) {
        for (let at = 0, end = 0; at < numbers.length; at += 4) {
            const [gap, length, index, reason] = numbers.slice(at, at + 4);
            add(`wavefront ${wavefront}`, { group, begin: end + gap, end: end + gap + length, index, reason: reasons[reason] });
            end += gap + length;
        }
    }
    for (const [group, , index, begin, end] of copies) {
        add("copies", { group, begin, end, index, reason: copyInFlight });
    }
    return [...groups.values()].sort((first, second) => first.begin - second.begin);
}

// For each slot, a heading with its `groups`, and then a row of `intervals` for each wavefront and for the copies.
function timelineRows(timeline) {
    const slots = [];
    for (const group of timelineGroups(timeline)) {
        const free = slots.find((slot) => slot[slot.length - 1].end <= group.begin);
        if (free) {
            free.push(group);
        } else {
            slots.push([group]);
        }
    }
    return slots.flatMap((groups) => {
        const labels = [...new Set(groups.flatMap(({ rows }) => [...rows.keys()]))];
        return [{ groups, intervals: [] },
            ...labels.map((label) => ({ label, intervals: groups.flatMap(({ rows }) => rows.get(label) || []) }))];
    });
}

// The stretches in which any wavefront issues.
function issuingIntervals(rows) {
    const issues = rows.flatMap(({ intervals }) => intervals.filter(({ reason }) => reason.name === "issue"));
    const joined = [];
    for (const issue of issues.sort((first, second) => first.begin - second.begin)) {
        const last = joined[joined.length - 1];
        if (last && issue.begin <= last.end) {
            last.end = Math.max(last.end, issue.end);
        } else {
            joined.push({ ...issue });
        }
    }
    return joined;
}
