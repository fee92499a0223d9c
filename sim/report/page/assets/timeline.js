// One compute unit over time: a row for each wavefront, and rows for the copies in flight.
/* global report, element, button, keyedCanvas, detailBox, grouped, counted, colour, sizeCanvas */
/* global goTo, notePlace, onKeys */
/* global reasons, legend, swatch, instructions, sourceLineOf, copyInFlight, timelineRows, issuingIntervals */
/* exported buildTimeline */

// In pixels, but for the last two.
const timelineSizes = {
    labels: 104, axis: 22, row: 16, tickDistance: 110, namedInterval: 110, clickSlack: 4, shortestSpan: 8, mostRows: 512,
};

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
        this.issuing = issuingIntervals(rows);
        const isCut = timeline.truncated || rows.length > this.rows.length;
        const intervals = this.rows.flatMap((row) => row.intervals);
        this.length = intervals.reduce((last, { end }) => Math.max(last, end), timelineSizes.shortestSpan);
        this.cursor = { row: 1, cycle: 0 };
        this.begin = 0;
        // Later work-groups mostly repeat the first, so the view starts with that and a little of the next.
        this.firstSpan = Math.min(this.length, Math.max(1.25 * rows[0].groups[0].end, timelineSizes.shortestSpan));
        this.span = this.firstSpan;
        this.axis = element("canvas.axis");
        this.canvas = keyedCanvas("Timeline. Arrow keys move, plus and minus zoom, Enter opens the instruction.");
        this.box = element("div.scroller", this.axis, this.canvas);
        this.range = element("span.range");
        this.detail = detailBox();
        this.focused = this.canvas;
        const cycles = reasons.map((reason) => intervals.reduce(
            (sum, interval) => sum + (interval.reason === reason ? interval.end - interval.begin : 0), 0));
        const key = legend(cycles, 0.001);
        if (timeline.copies.length > 0) {
            key.append(element("span", swatch(copyInFlight), element("b", copyInFlight.name)));
        }
        panel.append(
            element("p", "What each wavefront on one compute unit does, from left to right. Where the top row is " +
                "blank, all of them wait, and time is lost.", isCut && " Only the beginning of the launch is shown."),
            element("div.controls", button("Zoom in", () => this.zoom(0.5)), button("Zoom out", () => this.zoom(2)),
                button("Show all", () => this.showSpan(0, this.length)), this.range,
                element("span.faint", "Drag to move; hold Ctrl and turn the wheel to zoom.")),
            key, this.box, this.detail);
        this.describe(this.cursor);
        this.canvas.addEventListener("focus", () => this.redraw());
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

    showSpan(begin, span) {
        this.span = span;
        this.begin = Math.max(0, Math.min(begin, this.length - span));
        this.redraw();
        this.note();
    }

    note() {
        const [begin, span, cycle] = [this.begin, this.span, this.cursor.cycle].map((number) => Number(number.toFixed(1)));
        notePlace("timeline", { begin, span, row: this.cursor.row, cycle });
    }

    show({ begin = 0, span = this.firstSpan, row = 1, cycle = 0 }) {
        this.point(Math.floor(row), cycle);
        this.showSpan(begin, Math.max(timelineSizes.shortestSpan, Math.min(span, this.length)));
        this.revealCursor();
    }

    zoom(factor, around = this.begin + this.span / 2) {
        const span = Math.max(timelineSizes.shortestSpan, Math.min(this.span * factor, this.length));
        this.showSpan(around - ((around - this.begin) * span) / this.span, span);
    }

    intervalAt({ row, cycle }) {
        return this.rows[row] && this.rows[row].intervals.find(({ begin, end }) => begin <= cycle && cycle < end);
    }

    point(row, cycle) {
        this.cursor = { row: Math.max(0, Math.min(row, this.rows.length - 1)), cycle };
        this.describe(this.cursor);
        this.note();
    }

    describe(place) {
        const interval = this.intervalAt(place);
        this.detail.replaceChildren(element("p", "Point at a row to see what it does. A click opens that instruction."));
        if (interval) {
            const { group, begin, end, index, reason } = interval;
            const instruction = instructions.get(index);
            this.detail.replaceChildren(
                element("p", `Work-group ${group}, ${this.rows[place.row].label}, `,
                    `${counted(end - begin, "cycle")} from cycle ${grouped(begin)}: `,
                    swatch(reason), element("b", reason.name), `, ${reason.meaning}. `, element("span.faint", reason.why)),
                element("p", `#${index}`, instruction && [" ", element("code", instruction.text),
                    ` on line ${instruction.line}: `, element("code", sourceLineOf(instruction).trim())]));
        }
    }

    openPointed() {
        const interval = this.intervalAt(this.cursor);
        if (interval) {
            goTo("source", { instruction: interval.index });
        }
    }

    listenToPointer() {
        const placeOf = (event) => ({ row: Math.floor(event.offsetY / timelineSizes.row), cycle: this.cycleAt(event) });
        let dragged = 0;
        this.canvas.addEventListener("pointerdown", () => (dragged = 0));
        this.canvas.addEventListener("pointermove", (event) => {
            if (event.buttons !== 0) {
                dragged += Math.abs(event.movementX);
                this.showSpan(this.begin - (event.movementX / this.plotWidth) * this.span, this.span);
            }
            this.describe(placeOf(event));
        });
        this.canvas.addEventListener("pointerleave", () => this.describe(this.cursor));
        this.canvas.addEventListener("click", (event) => {
            if (dragged < timelineSizes.clickSlack) {
                const { row, cycle } = placeOf(event);
                this.point(row, cycle);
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
            this.showSpan(next - this.span / 2, this.span);
        }
    }

    // To the row above or below, past a slot's heading.
    climb(direction) {
        const isHeading = (row) => this.rows[row] && this.rows[row].groups;
        const next = this.cursor.row + direction;
        this.point(Math.max(isHeading(next) ? next + direction : next, 1), this.cursor.cycle);
    }

    revealCursor() {
        const top = this.cursor.row * timelineSizes.row;
        const room = this.box.clientHeight - this.axis.offsetHeight - timelineSizes.row;
        this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, top - room), top - timelineSizes.row);
    }

    listenToKeys() {
        const actions = {
            "+": () => this.zoom(0.5, this.cursor.cycle),
            "=": () => this.zoom(0.5, this.cursor.cycle),
            "-": () => this.zoom(2, this.cursor.cycle),
            ArrowLeft: () => this.step(-1),
            ArrowRight: () => this.step(1),
            ArrowUp: () => this.climb(-1),
            ArrowDown: () => this.climb(1),
        };
        const moves = Object.entries(actions).map(([key, action]) => [key, () => {
            action();
            this.revealCursor();
            this.redraw();
        }]);
        onKeys(this.canvas, { ...Object.fromEntries(moves), Enter: () => this.openPointed() });
    }

    // Calls `draw` with each of the spans that can be seen, its left edge and its width.
    forEachVisible(spans, draw) {
        for (const span of spans) {
            if (span.end > this.begin && span.begin < this.begin + this.span) {
                const left = this.xOf(span.begin);
                draw(span, left, this.xOf(Math.min(span.end, this.begin + this.span)) - left);
            }
        }
    }

    drawAxis() {
        const { labels, axis, row, tickDistance } = timelineSizes;
        const context = sizeCanvas(this.axis, labels + this.plotWidth, axis + row + 2);
        const roughStep = Math.max((this.span * tickDistance) / this.plotWidth, 1);
        const power = 10 ** Math.floor(Math.log10(roughStep));
        const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= roughStep);
        context.fillStyle = colour("faint");
        context.fillText("cycle", 2, axis / 2);
        for (let cycle = Math.ceil(this.begin / step) * step; cycle <= this.begin + this.span; cycle += step) {
            context.fillRect(this.xOf(cycle), 4, 1, axis - 6);
            context.fillText(grouped(cycle), this.xOf(cycle) + 4, axis / 2);
        }
        context.fillStyle = colour("ink");
        context.fillText("the unit works", 2, axis + row / 2);
        context.fillStyle = colour("green");
        this.forEachVisible(this.issuing, (_, left, width) => context.fillRect(left, axis, width, row - 2));
    }

    drawHeading(context, groups, top, palette) {
        const { row, namedInterval } = timelineSizes;
        this.forEachVisible(groups, ({ id }, left, width) => {
            context.fillStyle = palette.faint;
            context.fillRect(left, top + 4, 1, row - 4);
            if (width >= namedInterval / 2) {
                context.fillText(`${width >= namedInterval ? "work-group " : ""}${id}`, left + 4, top + row / 2 + 1);
            }
        });
    }

    drawIntervals(context, { label, intervals }, top, palette) {
        const { row, namedInterval } = timelineSizes;
        context.fillStyle = palette.ink;
        context.fillText(label, 2, top + row / 2);
        this.forEachVisible(intervals, ({ reason }, left, width) => {
            context.fillStyle = palette.paints.get(reason);
            context.fillRect(left, top, width, row - 2);
            if (width >= namedInterval) {
                context.fillStyle = palette.paper;
                context.fillRect(left + 3, top + 1, context.measureText(reason.name).width + 6, row - 4);
                context.fillStyle = palette.ink;
                context.fillText(reason.name, left + 6, top + row / 2 - 1);
            }
        });
    }

    redraw() {
        const { labels, row: height } = timelineSizes;
        // The canvas's height decides whether a scroll bar takes from its width.
        this.canvas.style.height = `${this.rows.length * height}px`;
        const context = sizeCanvas(this.canvas, labels + this.plotWidth, this.rows.length * height);
        const paints = new Map([...reasons, copyInFlight].map((reason) => [reason, reasonPaint(context, reason)]));
        const palette = { paints, ink: colour("ink"), faint: colour("faint"), paper: colour("paper") };
        this.drawAxis();
        this.rows.forEach((row, position) => (row.groups
            ? this.drawHeading(context, row.groups, position * height, palette)
            : this.drawIntervals(context, row, position * height, palette)));
        if (document.activeElement === this.canvas) {
            context.fillStyle = palette.ink;
            context.fillRect(this.xOf(this.cursor.cycle), this.cursor.row * height - 2, 2, height + 2);
        }
        const [first, last] = [this.begin, this.begin + this.span].map((cycle) => grouped(Math.round(cycle)));
        this.range.textContent = `Cycles ${first} to ${last} of ${grouped(this.length)}.`;
    }
}

function buildTimeline(panel) {
    if (report.profile && report.profile.timeline.rows.some(([, , numbers]) => numbers.length > 0)) {
        return new TimelineView(panel, report.profile.timeline);
    }
    panel.append(element("p", "There is no timeline, since nothing was timed. 'stagesim run' checks and times."));
    return null;
}
