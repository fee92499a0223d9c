// A local array as a grid: who wrote and who read each cell, from one barrier to the next.
/* global report, element, button, keyedCanvas, detailBox, grouped, counted, colour, sizeCanvas, swatch */
/* exported buildCells, firstFaultyCell */

// In pixels, but for the last. `surround` is what the controls and the detail leave of the panel's height.
const gridSizes = { margin: 30, surround: 236, largestCell: 40, smallestCell: 5, labelledCell: 18, mostLabelledRows: 64 };

function unpackCell([array, index, writer, writeLine, writes, reader, readLine, reads, isUnwritten, ...race]) {
    return {
        array,
        index,
        write: writes > 0 && { item: writer, line: writeLine, count: writes },
        read: reads > 0 && { item: reader, line: readLine, count: reads },
        isUnwritten: isUnwritten === 1,
        race: race.length > 0 && [race.slice(0, 3), race.slice(3)].map(([item, line, does]) =>
            ({ item, line, verb: does === 1 ? "writes" : "reads" })),
    };
}

const phases = (report.localMemory ? report.localMemory.phases : []).map(({ barrier, cells }, phase) => ({
    barrier,
    cells: cells.map((numbers) => ({ ...unpackCell(numbers), phase })),
}));

function firstFaultyCell() {
    return phases.flatMap(({ cells }) => cells).find((cell) => cell.race || cell.isUnwritten);
}

function actorName(item) {
    const [x, y, z] = report.groupShape;
    const place = [item % x, Math.floor(item / x) % y, Math.floor(item / (x * y))].slice(0, z > 1 ? 3 : 2);
    if (item < 0) {
        return "a copy";
    }
    return y * z > 1 ? `work-item ${item} (${place.join(", ")})` : `work-item ${item}`;
}

function cellName({ name, shape }, index) {
    let outer = index;
    let inner = "";
    for (const extent of shape.slice(1).reverse()) {
        inner = `[${outer % extent}]${inner}`;
        outer = Math.floor(outer / extent);
    }
    return shape.length > 0 || index > 0 ? `${name}[${outer}]${inner}` : name;
}

// An array with one index is often a square tile.
function usualColumns({ shape, size }) {
    if (shape.length > 1) {
        return shape[shape.length - 1];
    }
    return Number.isInteger(Math.sqrt(size)) && size > 64 ? Math.sqrt(size) : Math.min(size, size > 1024 ? 64 : 32);
}

function cellStory(name, cell, wasWritten) {
    const by = ({ item, line, count }) =>
        `${actorName(item)} on line ${line}${count > 1 ? ` (the first of ${grouped(count)} times)` : ""}`;
    const { write, read, race, isUnwritten } = cell || {};
    if (race) {
        const [first, second] = race.map(({ item, line, verb }) => `${actorName(item)} ${verb} it on line ${line}`);
        return [element("b", `${name}: `), element("b.alarm", "A race: "), `${first}, and ${second}. Either can come first.`];
    }
    const earlier = wasWritten ? "Written before the last barrier. " : "Never written so far. ";
    return [element("b", `${name}: `), write ? `Written by ${by(write)}. ` : earlier, read && `Read by ${by(read)}. `,
        isUnwritten && element("b.alarm", "Nothing wrote it before the read, which gets whatever lay there.")];
}

function gridLegend() {
    const entries = [
        ["written", "written, by the work-item at top left (C is a copy)"],
        ["read", "read, by the one at bottom right"],
        ["written-earlier", "written earlier"],
        ["paper", "never written"],
        ["vermilion", "\u00d7 race"],
        ["purple", "? read before any write"],
    ];
    return element("div.legend", entries.map(([name, text]) => element("span", swatch({ colour: name }), text)));
}

class CellsView {
    constructor(panel, { arrays, group, truncated }) {
        const start = firstFaultyCell() || phases.flatMap(({ cells }) => cells)[0] || { phase: 0, index: 0 };
        this.arrayChoice = element("select", arrays.map(({ name }) => element("option", name)));
        this.arrayChoice.selectedIndex = Math.max(arrays.findIndex(({ id }) => id === start.array), 0);
        this.arrayChoice.addEventListener("change", () => this.showArray(this.phase, 0));
        this.columnsInput = Object.assign(element("input"), { type: "number", min: 1, max: 1024 });
        this.columnsInput.addEventListener("input", () => this.redraw());
        this.earlier = button("\u2190 Earlier", () => this.showPhase(this.phase - 1));
        this.later = button("Later \u2192", () => this.showPhase(this.phase + 1));
        this.caption = element("b.phase");
        this.summary = element("p");
        this.canvas = keyedCanvas("Cells. Arrow keys move, Page Up and Page Down pass a barrier.");
        this.box = element("div.scroller", this.canvas);
        this.detail = detailBox();
        this.panel = panel;
        panel.append(
            element("div.controls", element("label", `Work-group ${group}, array `, this.arrayChoice),
                element("label", "in rows of ", this.columnsInput), this.earlier, this.later, this.caption),
            this.summary, gridLegend(), this.box, this.detail,
            element("p.faint", !report.checked && "Races are marked only by 'stagesim run' and 'stagesim check'. ",
                truncated && "Only the beginning of the work-group is shown."));
        this.listen();
        this.showArray(start.phase, start.index);
    }

    get array() {
        return report.localMemory.arrays[this.arrayChoice.selectedIndex];
    }

    get columns() {
        // A canvas has a largest height, so a long array cannot have very short rows.
        return Math.max(Math.ceil(this.array.size / 2048), Math.min(Math.floor(this.columnsInput.value), 1024), 1);
    }

    showArray(phase, index) {
        this.columnsInput.value = usualColumns(this.array);
        this.chosen = index;
        this.showPhase(phase);
    }

    showPhase(wanted) {
        const phase = Math.max(0, Math.min(wanted, phases.length - 1));
        const cellsOf = ({ cells }) => cells.filter(({ array }) => array === this.array.id);
        const cells = cellsOf(phases[phase]);
        this.phase = phase;
        this.cells = new Map(cells.map((cell) => [cell.index, cell]));
        this.written = new Set(phases.slice(0, phase).flatMap(cellsOf).filter(({ write }) => write).map(({ index }) => index));
        this.earlier.disabled = phase === 0;
        this.later.disabled = phase === phases.length - 1;
        const barrier = (ended, otherwise) => (ended && ended.barrier ? `the barrier on line ${ended.barrier}` : otherwise);
        this.caption.textContent = `Step ${phase + 1} of ${phases.length}: from ${barrier(phases[phase - 1], "the start")} ` +
            `to ${barrier(phases[phase], "the end")}`;
        const number = (key) => cells.filter((cell) => cell[key]).length;
        this.summary.replaceChildren(element("span",
            `Of ${counted(this.array.size, "cell")}, this step writes ${grouped(number("write"))} `,
            `and reads ${grouped(number("read"))}. `,
            number("race") > 0 && element("b.alarm", `Races on ${counted(number("race"), "cell")}. `),
            number("isUnwritten") > 0 &&
                element("b.alarm", `It reads ${counted(number("isUnwritten"), "cell")} that nothing wrote.`)));
        this.choose(this.chosen);
    }

    choose(index) {
        if (index >= 0 && index < this.array.size) {
            this.chosen = index;
        }
        this.describe(this.chosen);
        this.redraw();
        const top = Math.floor(this.chosen / this.columns) * this.side;
        const room = this.box.clientHeight - gridSizes.margin - this.side;
        this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, top - room), top);
    }

    describe(index) {
        const story = cellStory(cellName(this.array, index), this.cells.get(index), this.written.has(index));
        this.detail.replaceChildren(element("p", story));
    }

    // Beside the grid, it is the chosen cell.
    cellAt({ offsetX, offsetY }) {
        const [column, row] = [offsetX, offsetY].map((at) => Math.floor((at - gridSizes.margin) / this.side));
        const index = row * this.columns + column;
        return column >= 0 && column < this.columns && row >= 0 && index < this.array.size ? index : this.chosen;
    }

    listen() {
        this.canvas.addEventListener("click", (event) => this.choose(this.cellAt(event)));
        this.canvas.addEventListener("pointermove", (event) => this.describe(this.cellAt(event)));
        this.canvas.addEventListener("pointerleave", () => this.describe(this.chosen));
        this.canvas.addEventListener("keydown", (event) => {
            const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns }[event.key];
            const step = { PageUp: -1, PageDown: 1 }[event.key];
            if (move) {
                event.preventDefault();
                this.choose(this.chosen + move);
            } else if (step) {
                event.preventDefault();
                this.showPhase(this.phase + step);
            }
        });
    }

    drawCell(context, palette, index) {
        const side = this.side - 1;
        const { write, read, race, isUnwritten } = this.cells.get(index) || {};
        const fill = (name, path) => {
            context.fillStyle = palette[name];
            context.fill(new Path2D(path));
        };
        const square = `M0 0H${side}V${side}H0Z`;
        if (race || isUnwritten) {
            fill(race ? "vermilion" : "purple", square);
            context.fillStyle = "#000000";
            context.textAlign = "center";
            context.font = `bold ${side * 0.7}px system-ui, sans-serif`;
            context.fillText(race ? "\u00d7" : "?", side / 2, side / 2 + 1);
            return;
        }
        const background = this.written.has(index) ? "written-earlier" : "paper";
        fill(read ? "read" : background, square);
        if (write) {
            fill("written", read ? `M0 0H${side}L0 ${side}Z` : square);
        }
        context.fillStyle = palette.ink;
        context.font = `${side >= 2 * gridSizes.labelledCell ? 11 : 9}px system-ui, sans-serif`;
        for (const [use, alignment, x, y] of [[write, "left", 1, 7], [read, "right", side - 1, side - 6]]) {
            if (use && this.side >= gridSizes.labelledCell) {
                context.textAlign = alignment;
                context.fillText(use.item < 0 ? "C" : use.item, x, y, side - 2);
            }
        }
    }

    redraw() {
        const { margin, largestCell, surround, smallestCell, labelledCell, mostLabelledRows } = gridSizes;
        const { columns } = this;
        const rows = Math.ceil(this.array.size / columns);
        const fitsHeight = Math.max((this.panel.clientHeight - surround) / rows, rows <= mostLabelledRows ? labelledCell : 0);
        const fitting = Math.min((this.box.clientWidth - margin - 20) / columns, fitsHeight, largestCell);
        const side = Math.max(Math.floor(fitting), smallestCell);
        const context = sizeCanvas(this.canvas, margin + columns * side + 2, margin + rows * side + 2);
        const names = ["paper", "ink", "rule", "faint", "written", "written-earlier", "read", "vermilion", "purple"];
        const palette = Object.fromEntries(names.map((name) => [name, colour(name)]));
        const corner = (index) => [margin + (index % columns) * side, margin + Math.floor(index / columns) * side];
        this.side = side;
        context.fillStyle = palette.faint;
        context.textAlign = "center";
        for (let line = 0; line < Math.max(rows, columns); line += side >= labelledCell ? 1 : 8) {
            context.fillText(line < columns ? line : "", margin + (line + 0.5) * side, margin - 9);
            context.fillText(line < rows ? line : "", margin / 2, margin + (line + 0.5) * side);
        }
        for (let index = 0; index < this.array.size; ++index) {
            context.save();
            context.translate(...corner(index));
            context.fillStyle = palette.rule;
            context.fillRect(-1, -1, side + 1, side + 1);
            this.drawCell(context, palette, index);
            context.restore();
        }
        context.strokeStyle = palette.ink;
        context.lineWidth = 2;
        context.strokeRect(...corner(this.chosen), side - 1, side - 1);
    }
}

function buildCells(panel) {
    if (report.localMemory && report.localMemory.arrays.length > 0) {
        return new CellsView(panel, report.localMemory);
    }
    panel.append(element("p", report.localMemory ? "The kernel has no local array." : "Local arrays were not followed."));
    return null;
}
