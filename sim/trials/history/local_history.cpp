#include "sim/findings/kind.hpp"
#include "sim/trials/history/inspect.hpp"
#include "sim/trials/history/watch.hpp"

#include <algorithm>
#include <set>

namespace stagesim::sim::history {
namespace {

constexpr std::size_t most_phases = 256;
/// The most cells recorded over all phases, which bounds the size of the HTML page.
constexpr std::size_t most_cells = 28'000;
constexpr std::size_t most_touches_kept = 16;

using LinePair = std::pair<std::uint32_t, std::uint32_t>;

/// The faults that the checker found. Only its races are marked, since it knows every kind of ordering.
struct Faults {
    std::set<LinePair> races;
    bool has_unwritten_read = false;
};

Faults faults_of(std::span<const Finding> findings) {
    Faults faults;
    for (const Finding& finding : findings) {
        std::vector<std::uint32_t> lines;
        for (const FindingLocation& place : finding.locations) {
            if (place.role != "call") {
                lines.push_back(place.line);
            }
        }
        if (is_race(findings::kind_of(finding)) && !lines.empty()) {
            faults.races.insert(std::minmax(lines.front(), lines[lines.size() > 1 ? 1 : 0]));
        }
        faults.has_unwritten_read |= findings::kind_of(finding) == findings::Kind::uninitialized_read;
    }
    return faults;
}

struct Touch {
    std::int32_t item = 0;
    std::uint32_t line = 0;
    bool writes = false;
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::size_t phase = 0;

    bool operator==(const Touch&) const = default;
};

class HistoryWriter {
public:
    HistoryWriter(const isa::Program& program, const launch::Invocation& invocation, unsigned width,
                  const Faults& faults)
        : program_(program), width_(width), faults_(faults),
          phase_of_wavefront_((invocation.launch.local.count() + width - 1) / width) {
        history_.phases.emplace_back();
        for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
            if (program.arrays[id].space == isa::Space::local) {
                history_.sizes[id] = array_bytes(program, invocation, id) / element_bytes(id);
            }
        }
    }

    /// Records a step. Returns false once the history is full.
    bool see(const machine::Step& step) {
        const isa::Instruction& instruction = *step.instruction;
        if (accessing_lanes(step) != 0) {
            see_access(step);
        } else if (step.lanes != 0 && info(instruction.opcode).unit == isa::Unit::copy) {
            see_copy(step);
        } else if (is_local_barrier(step)) {
            std::size_t& phase = phase_of_wavefront_[step.wavefront];
            history_.phases[phase++].barrier_line = line_of(step);
            history_.phases.resize(std::max(history_.phases.size(), phase + 1));
        }
        return history_.phases.size() <= most_phases && cells_ < most_cells;
    }

    void see(const machine::Event& event) {
        if (const auto* const started = std::get_if<machine::OperationStarted>(&event)) {
            see(started->operation);
        } else if (const auto* const broken = std::get_if<machine::BoundBroken>(&event)) {
            mark_out_of_bounds(broken->touch);
        }
    }

    /// Records a bulk copy or a product, whose operands do not show the bytes that it touches.
    void see(const machine::Operation& operation) {
        if (operation.proxy != machine::Proxy::async) {
            return;
        }
        const Origin origin{program_.locations[instructions_[operation.instruction]->location].line,
                            operation.starter / width_};
        for (const machine::Operation::Side* side : {&operation.source, &operation.destination}) {
            for (const memory::Pieces& run : side->footprint) {
                if (!run.peer) {
                    touch(origin, CellUsers::copy, side == &operation.destination,
                          isa::base_address(run.array) + run.offset, run.bytes);
                }
            }
        }
    }

    LocalHistory finish(bool is_whole) {
        history_.is_truncated = !is_whole;
        // In a phase that was cut short, the write may be yet to come.
        const std::size_t whole_phases =
            is_whole ? history_.phases.size() : std::ranges::min(phase_of_wavefront_);
        std::set<CellPlace> written;
        for (Phase& phase : std::span(history_.phases).first(whole_phases)) {
            for (auto& [place, cell] : phase.cells) {
                if (cell.writers.count > 0) {
                    written.insert(place);
                }
                cell.is_read_unwritten =
                    !cell.is_out_of_bounds && (cell.is_read_unwritten || !written.contains(place));
            }
        }
        return std::move(history_);
    }

private:
    std::int64_t element_bytes(isa::ArrayId array) const {
        return std::max<std::int64_t>(program_.arrays[array].element.bytes, 1);
    }

    std::uint32_t line_of(const machine::Step& step) const {
        return program_.locations[step.instruction->location].line;
    }

    struct Origin {
        std::uint32_t line = 0;
        std::uint32_t wavefront = 0;
    };

    Origin origin_of(const machine::Step& step) const { return {line_of(step), step.wavefront}; }

    void see_access(const machine::Step& step) {
        const isa::Instruction& access = *step.instruction;
        const bool is_atomic = access.opcode == isa::Opcode::atomic;
        const bool reads = is_atomic ? access.attributes.operation != isa::Operation::store
                                     : access.opcode == isa::Opcode::load;
        const bool writes = is_atomic ? access.attributes.operation != isa::Operation::load : !reads;
        for (const unsigned lane : memory::EachLane(accessing_lanes(step))) {
            const auto item = static_cast<std::int32_t>(step.wavefront * width_ + lane);
            if (reads) {
                touch(origin_of(step), item, false, step.addresses[lane], isa::access_bytes(access));
            }
            if (writes) {
                touch(origin_of(step), item, true, step.addresses[lane], isa::access_bytes(access));
            }
        }
    }

    void mark_out_of_bounds(const machine::AddressUse& use) {
        const isa::ArrayId array = isa::array_of(use.address);
        if (!history_.sizes.contains(array) || machine::actors::is_copy(use.actor)) {
            return;
        }
        const std::int64_t element =
            (isa::offset_of(use.address) - program_.arrays[array].skew) / element_bytes(array);
        auto& cells = history_.phases[phase_of_wavefront_[use.actor % launch::largest_group / width_]].cells;
        if (const auto cell = cells.find({array, element}); cell != cells.end()) {
            cell->second.is_out_of_bounds = true;
        }
    }

    void see_copy(const machine::Step& step) {
        const isa::Opcode opcode = step.instruction->opcode;
        const std::uint64_t element = step.instruction->attributes.element_bytes;
        const auto move = [&](std::uint64_t to, std::uint64_t from, std::uint64_t bytes) {
            touch(origin_of(step), CellUsers::copy, true, to, bytes);
            touch(origin_of(step), CellUsers::copy, false, from, bytes);
        };
        if (opcode == isa::Opcode::group_copy && step.wavefront == 0) {
            const auto operand = [&](unsigned position) {
                return step.operand(position, std::countr_zero(step.lanes));
            };
            for (std::uint64_t index = 0; index < std::min<std::uint64_t>(operand(2), most_cells); ++index) {
                move(operand(0) + index * operand(3) * element, operand(1) + index * operand(4) * element,
                     element);
            }
        } else if (opcode == isa::Opcode::copy_async) {
            for (const unsigned lane : memory::EachLane(step.lanes)) {
                move(step.operand(0, lane), step.operand(1, lane), element);
            }
        }
    }

    void touch(Origin origin, std::int32_t item, bool writes, std::uint64_t address, std::uint64_t bytes) {
        const isa::ArrayId array = isa::array_of(address);
        const auto size = history_.sizes.find(array);
        if (size == history_.sizes.end()) {
            return;
        }
        const std::int64_t begin = isa::offset_of(address) - program_.arrays[array].skew;
        // Such an address leads into another work-group of the cluster.
        if (isa::rank_of(address)) {
            return;
        }
        const std::int64_t end = begin + static_cast<std::int64_t>(bytes);
        const Touch now{item, origin.line, writes, begin, end, phase_of_wavefront_[origin.wavefront]};
        const std::int64_t stride = element_bytes(array);
        for (std::int64_t element = (begin < 0 ? begin - stride + 1 : begin) / stride;
             element * stride < end && cells_ < most_cells; ++element) {
            const auto [cell, is_new] = history_.phases[now.phase].cells.try_emplace({array, element});
            cells_ += is_new ? 1 : 0;
            cell->second.is_out_of_bounds |= element < 0 || element >= size->second;
            CellUsers& users = writes ? cell->second.writers : cell->second.readers;
            if (users.count++ == 0) {
                users = {item, now.line, 1};
            }
            if (writes) {
                written_so_far_.insert(cell->first);
            } else if (faults_.has_unwritten_read && !written_so_far_.contains(cell->first)) {
                cell->second.is_read_unwritten = true;
            }
            if (!faults_.races.empty() && !cell->second.race) {
                cell->second.race = find_race(touches_[cell->first], now);
            }
        }
    }

    /// Looks for a race with the cell's earlier accesses, and adds this access to them.
    std::optional<CellRace> find_race(std::vector<Touch>& earlier, const Touch& now) const {
        // A barrier does not complete a copy, so its touch lasts until another copy takes its place.
        std::erase_if(earlier, [&](const Touch& old) {
            return old.phase < now.phase && (old.item != CellUsers::copy || now.item == CellUsers::copy);
        });
        unsigned alike = 0;
        for (const Touch& old : earlier) {
            const bool conflicts = (old.writes || now.writes) && old.begin < now.end && now.begin < old.end;
            const bool is_other =
                old.item != now.item || (old.item == CellUsers::copy && old.line != now.line);
            if (conflicts && is_other && faults_.races.contains(std::minmax(old.line, now.line))) {
                return CellRace{{old.item, old.line, old.writes}, {now.item, now.line, now.writes}};
            }
            alike += old.line == now.line && old.writes == now.writes && old.begin == now.begin ? 1 : 0;
        }
        // Two identical accesses are enough to keep: at least one is by another work-item than the next
        // access.
        if (alike < 2 && earlier.size() < most_touches_kept && std::ranges::count(earlier, now) == 0) {
            earlier.push_back(now);
        }
        return std::nullopt;
    }

    const isa::Program& program_;
    const std::vector<const isa::Instruction*> instructions_ = isa::flatten(program_);
    unsigned width_;
    const Faults& faults_;
    std::set<CellPlace> written_so_far_;
    std::vector<std::size_t> phase_of_wavefront_;
    std::map<CellPlace, std::vector<Touch>> touches_;
    std::size_t cells_ = 0;
    LocalHistory history_;
};

} // namespace

LocalHistory follow_local_arrays(const isa::Program& as_written, const Subject& subject) {
    if (std::ranges::count(as_written.arrays, isa::Space::local, &isa::Array::space) == 0) {
        return {};
    }
    const Faults faults = faults_of(subject.findings);
    HistoryWriter writer(as_written, subject.invocation, subject.execution.lanes(), faults);
    return writer.finish(watch_group(as_written, subject.invocation, subject.execution, subject.group,
                                     {[&](const machine::Step& step) { return writer.see(step); },
                                      [&](const machine::Event& event) {
                                          writer.see(event);
                                      }}));
}

} // namespace stagesim::sim::history
