// One compute unit over time: a row for each wavefront, and rows for the copies in flight.
/* global report, element, button, counted, colour, sizeCanvas, showView, reasons, legend, swatch, instructions */
/* exported buildTimeline */

const timelineSizes = { labels: 150, axis: 22, shortestSpan: 8, mostRows: 512 };
const copyInFlight = { name: "copy in flight", colour: "sky", striped: true, meaning: "data is on its way", why: "" };

// Each row has a label, a group, and intervals in the order of time.
function timelineRows({ rows, copies }) {
    const all = rows.map(([group, wavefront, numbers]) => {
        const intervals = [];
        for (let at = 0, end = 0; at < numbers.length; at += 4) {
            const [gap, length, index, reason] = numbers.slice(at, at + 4);
            intervals.push({ begin: end + gap, end: end + gap + length, index, reason: reasons[reason] });
            end += gap + length;
        }
        return { label: `group ${group}, wavefront ${wavefront}`, group, order: wavefront, intervals };
    });
    const copyRows = new Map();
    for (const [group, , index, begin, end] of copies) {
        if (!copyRows.has(group)) {
            copyRows.set(group, { label: `group ${group}, copies`, group, order: Infinity, intervals: [] });
        }
        copyRows.get(group).intervals.push({ begin, end, index, reason: copyInFlight });
    }
    return [...all, ...copyRows.values()].sort((first, second) => first.group - second.group || first.order - second.order);
}

function reasonPaint(context, reason) {
    if (!reason.striped) {
        return colour(reason.colour);
    }
    const tile = element("canvas");
    tile.width = tile.height = 6;
    const stripes = tile.getContext("2d");
    stripes.fillStyle = colour(reason.colour);
    stripes.fillRect(0, 0, 6, 6);
    stripes.strokeStyle = colour("paper");
    stripes.stroke(new Path2D("M0 6L6 0"));
    return context.createPattern(tile, "repeat");
}

class TimelineView {
    constructor(panel, timeline) {
        const rows = timelineRows(timeline);
        this.rows = rows.slice(0, timelineSizes.mostRows);
        const isCut = timeline.truncated || rows.length > this.rows.length;
        const intervals = this.rows.flatMap((row) => row.intervals);
        this.length = intervals.reduce((last, { end }) => Math.max(last, end), timelineSizes.shortestSpan);
        this.rowHeight = this.rows.length > 32 ? 13 : 20;
        this.cursor = { row: 0, cycle: 0 };
        this.begin = 0;
        this.span = this.length;
        this.canvas = element("canvas");
        this.canvas.tabIndex = 0;
        this.canvas.setAttribute("aria-label", "Timeline. Arrow keys move, plus and minus zoom.");
        this.box = element("div.scroller", this.canvas);
        this.range = element("span.faint.range");
        this.detail = element("div.detail", "Point at a row to see what it does. A click opens that instruction.");
        this.detail.setAttribute("aria-live", "polite");
        const cycles = reasons.map((reason) => intervals.reduce(
            (sum, interval) => sum + (interval.reason === reason ? interval.end - interval.begin : 0), 0));
        const key = legend(cycles);
        if (timeline.copies.length > 0) {
            key.append(element("span", swatch(copyInFlight), element("b", copyInFlight.name)));
        }
        panel.append(
            element("p", "What each wavefront on one compute unit does, from left to right. Time is lost where no " +
                "row is green.", isCut && " Only the beginning of the launch is shown."),
            element("div.controls", button("Zoom in", () => this.zoom(0.5)), button("Zoom out", () => this.zoom(2)),
                button("Show all", () => this.show(0, this.length)), this.range,
                element("span.faint", "Ctrl and the wheel, or + and -, zoom. Drag, or use the arrow keys, to move.")),
            key, this.box, this.detail);
        this.listenToPointer();
        this.listenToKeys();
    }

    get plotWidth() {
        return Math.max(this.box.clientWidth - timelineSizes.labels - 2, 100);
    }

    xOf(cycle) {
        return timelineSizes.labels + Math.max(0, ((cycle - this.begin) / this.span) * this.plotWidth);
    }

    cycleAt(event) {
        return this.begin + ((event.offsetX - timelineSizes.labels) / this.plotWidth) * this.span;
    }

    show(begin, span) {
        this.span = span;
        this.begin = Math.max(0, Math.min(begin, this.length - span));
        this.redraw();
    }

    zoom(factor, around = this.begin + this.span / 2) {
        const span = Math.max(timelineSizes.shortestSpan, Math.min(this.span * factor, this.length));
        this.show(around - ((around - this.begin) * span) / this.span, span);
    }

    pointed() {
        const { row, cycle } = this.cursor;
        return this.rows[row].intervals.find(({ begin, end }) => begin <= cycle && cycle < end);
    }

    point(row, cycle) {
        this.cursor = { row: Math.max(0, Math.min(row, this.rows.length - 1)), cycle };
        const interval = this.pointed();
        if (interval) {
            const { begin, end, index, reason } = interval;
            const instruction = instructions.get(index);
            this.detail.replaceChildren(
                element("p", `${this.rows[this.cursor.row].label}, ${counted(end - begin, "cycle")} from cycle ${begin}: `,
                    swatch(reason), element("b", reason.name), `, ${reason.meaning}. `, element("span.faint", reason.why)),
                element("p", `#${index}`, instruction && [` on line ${instruction.line}: `, element("code", instruction.text)]));
        }
    }

    openPointed() {
        const interval = this.pointed();
        if (interval) {
            showView("source").showInstruction(interval.index);
        }
    }

    listenToPointer() {
        const pointAt = (event) =>
            this.point(Math.floor((event.offsetY - timelineSizes.axis) / this.rowHeight), this.cycleAt(event));
        let dragged = 0;
        this.canvas.addEventListener("pointerdown", () => (dragged = 0));
        this.canvas.addEventListener("pointermove", (event) => {
            if (event.buttons === 0) {
                pointAt(event);
                return;
            }
            dragged += Math.abs(event.movementX);
            this.show(this.begin - (event.movementX / this.plotWidth) * this.span, this.span);
        });
        this.canvas.addEventListener("click", (event) => {
            if (dragged < 4) {
                pointAt(event);
                this.openPointed();
            }
        });
        this.canvas.addEventListener("wheel", (event) => {
            if (event.ctrlKey) {
                event.preventDefault();
                this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.cycleAt(event));
            }
        }, { passive: false });
    }

    // To the row's next or previous interval, which is brought into view.
    step(direction) {
        const { row, cycle } = this.cursor;
        const starts = this.rows[row].intervals.map(({ begin }) => begin);
        const next = direction > 0 ? starts.find((begin) => begin > cycle) : starts.filter((begin) => begin < cycle).pop();
        this.point(row, next === undefined ? cycle : next);
        if (next < this.begin || next >= this.begin + this.span) {
            this.show(next - this.span / 2, this.span);
        }
    }

    listenToKeys() {
        const actions = {
            "+": () => this.zoom(0.5, this.cursor.cycle),
            "=": () => this.zoom(0.5, this.cursor.cycle),
            "-": () => this.zoom(2, this.cursor.cycle),
            ArrowLeft: () => this.step(-1),
            ArrowRight: () => this.step(1),
            ArrowUp: () => this.point(this.cursor.row - 1, this.cursor.cycle),
            ArrowDown: () => this.point(this.cursor.row + 1, this.cursor.cycle),
            Enter: () => this.openPointed(),
        };
        this.canvas.addEventListener("keydown", (event) => {
            if (actions[event.key] && !event.ctrlKey) {
                event.preventDefault();
                actions[event.key]();
                this.redraw();
            }
        });
    }

    drawAxis(context) {
        const roughStep = Math.max((this.span * 110) / this.plotWidth, 1);
        const power = 10 ** Math.floor(Math.log10(roughStep));
        const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= roughStep);
        context.fillStyle = colour("faint");
        context.fillText("cycle", 2, 9);
        for (let cycle = Math.ceil(this.begin / step) * step; cycle <= this.begin + this.span; cycle += step) {
            context.fillRect(this.xOf(cycle), 2, 1, timelineSizes.axis - 4);
            context.fillText(cycle.toLocaleString("en-US"), this.xOf(cycle) + 4, 9);
        }
    }

    redraw() {
        const { labels, axis } = timelineSizes;
        const context = sizeCanvas(this.canvas, labels + this.plotWidth, axis + this.rows.length * this.rowHeight);
        const paints = new Map([...reasons, copyInFlight].map((reason) => [reason, reasonPaint(context, reason)]));
        const ink = colour("ink");
        this.drawAxis(context);
        this.rows.forEach((row, position) => {
            const top = axis + position * this.rowHeight;
            context.fillStyle = ink;
            context.fillText(row.label, 2, top + this.rowHeight / 2, labels - 8);
            if (position > 0 && row.group !== this.rows[position - 1].group) {
                context.fillRect(0, top - 1, labels - 6, 0.3);
            }
            for (const { begin, end, reason } of row.intervals) {
                if (end > this.begin && begin < this.begin + this.span) {
                    context.fillStyle = paints.get(reason);
                    context.fillRect(this.xOf(begin), top, this.xOf(end) - this.xOf(begin), this.rowHeight - 2);
                }
            }
        });
        if (document.activeElement === this.canvas) {
            context.fillStyle = ink;
            context.fillRect(this.xOf(this.cursor.cycle), axis + this.cursor.row * this.rowHeight - 2, 2, this.rowHeight + 2);
        }
        this.range.textContent = `Cycles ${Math.round(this.begin)} to ${Math.round(this.begin + this.span)}.`;
    }
}

function buildTimeline(panel) {
    if (report.profile && report.profile.timeline.rows.length > 0) {
        return new TimelineView(panel, report.profile.timeline);
    }
    panel.append(element("p", "There is no timeline, since nothing was timed. 'stagesim run' checks and times."));
    return null;
}
