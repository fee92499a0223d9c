#include "sim/machine/instructions/in_flight.hpp"

#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/instructions/reductions.hpp"

namespace stagesim::sim::machine {
namespace {

/// Copying this many bytes counts as one instruction toward the instruction limit.
constexpr std::uint64_t bytes_per_instruction = 32;

void fill_with(std::uint64_t filling, std::span<std::byte> bytes) {
    std::memset(bytes.data(), 0, bytes.size());
    for (std::size_t done = 0; filling != 0 && done < bytes.size(); done += sizeof filling) {
        std::memcpy(&bytes[done], &filling, std::min(sizeof filling, bytes.size() - done));
    }
}

} // namespace

void InFlight::reset() {
    unawaited_reads_.clear();
    next_queue_ = actors::first_numbered;
    started_ = 0;
    delayed_.clear();
    for (auto& [queue, commits] : commits_) {
        commits.clear();
    }
    if (group_.configuration.delays_acknowledgements) {
        writes_.reset();
    }
}

void InFlight::start(Operation&& operation) {
    operation.number = ++started_;
    group_.tell(OperationStarted{operation});
    if (!operation.is_copy()) {
        writes_.add(operation);
        return;
    }
    for (const Pieces& run : operation.destination.footprint) {
        group_.progress.work += run.count * run.bytes / bytes_per_instruction;
    }
    if (operation.source.queue != operation.destination.queue) {
        unawaited_reads_[operation.source.queue] = {operation.instruction, operation.number};
    }
    if (lands_late(operation)) {
        std::deque<Operation>& queue = delayed_[operation.destination.queue];
        queue.push_back(std::move(operation));
    } else {
        move_data(operation);
    }
}

void InFlight::commit(Actor queue) {
    commits_[queue].push_back(started_);
    group_.tell(QueueCommitted{queue});
}

void InFlight::wait_for_groups(Wait wait, std::uint64_t pending, Actor data_queue) {
    std::vector<std::uint64_t>& commits = commits_[wait.queue];
    if (commits.size() <= pending) {
        return;
    }
    wait.commit_groups = commits.size() - pending;
    wait.covered = commits[wait.commit_groups - 1];
    commits.erase(commits.begin(), commits.begin() + static_cast<std::ptrdiff_t>(wait.commit_groups));
    land(data_queue, wait.covered);
    if (const auto last = unawaited_reads_.find(wait.queue);
        last != unawaited_reads_.end() && last->second.number <= wait.covered) {
        unawaited_reads_.erase(last);
    }
    group_.tell(QueueAwaited{wait});
}

void InFlight::wait_for_all(Wait wait) {
    wait.covered = started_;
    if (actors::is_write_queue(wait.queue)) {
        writes_.acknowledge(wait);
    }
    land(wait.queue);
    group_.tell(QueueAwaited{wait});
}

void InFlight::pass_barrier() {
    if (group_.configuration.delays_acknowledgements) {
        writes_.pass_barrier();
    }
}

bool InFlight::lands_late(const Operation& copy) {
    // Only the work-group that starts a copy could make it land later.
    const Footprint& written = copy.destination.footprint;
    if (written.empty() || written.front().peer) {
        return false;
    }
    const Schedule::Order order = group_.options.schedule.order;
    return order == Schedule::Order::reverse ||
           (order == Schedule::Order::random && group_.random() % 2 == 0);
}

void InFlight::finish() {
    while (!delayed_.empty()) {
        land(delayed_.begin()->first);
    }
    for (const auto& [queue, last] : unawaited_reads_) {
        group_.tell(UnawaitedCopy{last.instruction});
    }
}

void InFlight::land(Actor queue, std::uint64_t up_to) {
    const auto entry = delayed_.find(queue);
    if (entry == delayed_.end()) {
        return;
    }
    std::deque<Operation>& copies = entry->second;
    for (; !copies.empty() && copies.front().number <= up_to; copies.pop_front()) {
        move_data(copies.front());
    }
    if (copies.empty()) {
        delayed_.erase(entry);
    }
}

void InFlight::move_data(const Operation& copy) {
    for (std::size_t run = 0; run < copy.destination.footprint.size(); ++run) {
        move_run(copy, copy.destination.footprint[run], copy.source.footprint[run]);
    }
}

void InFlight::move_run(const Operation& copy, Pieces to, Pieces from) {
    if (to.is_empty()) {
        return;
    }
    Region& destination = group_.cluster.owner(to.peer).memory[to.array];
    if (to.stride == to.bytes && from.stride == from.bytes) {
        to = {to.array, to.offset, to.bytes * to.count};
        from = {from.array, from.offset, std::min(from.bytes * from.count, to.bytes)};
    }
    if (destination.allocation != nullptr) {
        group_.memory.device().prepare_write(*destination.allocation, to.hull());
    }
    for (std::uint64_t piece = 0; piece < to.count; ++piece) {
        const std::uint64_t bytes = piece < from.count ? from.bytes : 0;
        std::byte* const target = destination.data + to.offset_of(piece);
        const Region& source = group_.memory[from.array];
        // As with loads and stores, unwritten bytes may be staged.
        const bool stages = destination.space == isa::Space::local && !copy.reduced;
        if (copy.reduced) {
            const isa::Operation operation =
                group_.launch.instructions[copy.instruction]->attributes.operation;
            reduce_numbers(operation, *copy.reduced, {target, bytes}, source.data + from.offset_of(piece));
        } else if (bytes != 0) {
            std::memmove(target, source.data + from.offset_of(piece), bytes);
        }
        if (!stages) {
            check_source(copy.instruction, source, {from.offset_of(piece), from.offset_of(piece) + bytes});
        }
        if (bytes < to.bytes && !copy.reduced) {
            fill_with(copy.filling, {target + bytes, to.bytes - bytes});
        }
        destination.mark_written(to.offset_of(piece), to.bytes);
        for (std::uint64_t byte = 0; stages && source.unwritten_count != 0 && byte < bytes; ++byte) {
            destination.set_unwritten_bits(to.offset_of(piece) + byte, 1,
                                           source.unwritten_bits(from.offset_of(piece) + byte, 1));
        }
    }
    ++group_.progress.changes;
}

/// Emits an UnwrittenValue for the first of these bytes that nothing wrote, ignoring padding.
void InFlight::check_source(std::uint32_t instruction, const Region& source, ByteRange bytes) {
    for (std::uint64_t position = bytes.begin; position < bytes.end && source.unwritten_count != 0;
         ++position) {
        if (source.unwritten[position] == 0) {
            continue;
        }
        const Taint taint =
            taint_at(group_, source, position, 1, {.origin = instruction, .source = source.base + position});
        if (require_written_output(group_, instruction, actors::whole_group, source, position, taint)) {
            return;
        }
    }
}

} // namespace stagesim::sim::machine
