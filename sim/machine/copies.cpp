#include "sim/machine/copies.hpp"

#include "sim/machine/instructions.hpp"

#include <fmt/format.h>

namespace stagesim::sim::machine {
namespace {

constexpr std::uint64_t bulk_alignment = 16;
/// Toward the limit on instructions, moving this much counts as one.
constexpr std::uint64_t bytes_per_instruction = 32;

std::uint64_t saturated_product(std::uint64_t one, std::uint64_t other) {
    std::uint64_t product = 0;
    return __builtin_mul_overflow(one, other, &product) ? ~std::uint64_t{0} : product;
}

} // namespace

void Copies::reset() {
    next_actor_ = checks::actors::first_numbered;
    free_actors_.clear();
    next_event_ = 1;
    events_.clear();
    started_ = 0;
    delayed_.clear();
    for (auto& [actor, groups] : commit_groups_) {
        groups.clear();
    }
}

void Copies::finish() {
    while (!delayed_.empty()) {
        land(delayed_.begin()->first);
    }
    for (const auto& entry : events_) {
        group_.log.add(checks::Kind::copy_unwaited, {entry.second.instruction, "copy"}, [&] {
            return checks::Description{
                fmt::format("{} ends with this copy still in flight",
                            group_.subject.group_name(group_.number)),
                "The copy may be cut short when the group's local memory goes to the next one. Keep its "
                "event, and call wait_group_events on it before the kernel ends."};
        });
    }
}

void Copies::refuse(const decoding::Decoded& operation, std::string_view problem, std::string_view rule) {
    group_.log.add(checks::Kind::invalid_copy, {operation.index, "copy"}, [&] {
        return checks::Description{
            fmt::format("{} starts a copy {}", group_.subject.group_name(group_.number), problem),
            std::string(rule)};
    });
}

/// Reports an end that leaves its array, and gives the part that does not.
Pieces Copies::resolve(const decoding::Decoded& operation, const End& end, checks::Actor starter, Use use) {
    const std::uint64_t address = isa::widen_address(end.address);
    const Region* region = group_.memory.find(isa::array_of(address));
    const checks::Site site{operation.index, writes(use) ? "write" : "read"};
    Pieces pieces{isa::array_of(address), static_cast<std::uint64_t>(isa::offset_of(address)), end.bytes, 0,
                  saturated_product(end.stride, end.bytes)};
    if (end.bytes == 0 || end.count == 0) {
        return {};
    }
    if (region != nullptr && region->holds(pieces.offset, end.bytes)) {
        pieces.count = std::min(end.count, (region->bytes - end.bytes - pieces.offset) / pieces.stride + 1);
    }
    if (pieces.count < end.count) {
        report_out_of_bounds(group_, site, starter, address + pieces.count * pieces.stride, end.bytes);
    }
    if (pieces.count == 0) {
        return {};
    }
    if (region->space == isa::Space::private_memory ||
        (writes(use) && region->space == isa::Space::constant)) {
        refuse(operation, fmt::format("that {}s {} memory", site.role, isa::name_of(region->space)),
               "An asynchronous copy goes between global and local memory.");
        return {};
    }
    const isa::Instruction& copy = *operation.instruction;
    const std::uint64_t alignment = copy.opcode == isa::Opcode::bulk_copy
                                        ? bulk_alignment
                                        : std::bit_floor(copy.attributes.element_bytes);
    if (address % alignment != 0) {
        report_misaligned(group_, site, starter, address, alignment);
    }
    return pieces;
}

bool Copies::lands_late() {
    const Schedule::Order order = group_.attempt.options.schedule.order;
    return order == Schedule::Order::reverse ||
           (order == Schedule::Order::random && group_.random() % 2 == 0);
}

void Copies::start(const decoding::Decoded& operation, const End& to, const End& from,
                   const Parties& parties) {
    Transfer transfer{resolve(operation, to, parties.starter, Use::write),
                      resolve(operation, from, parties.starter, Use::read), operation.index};
    if (!transfer.to.is_empty() && !group_.mbarriers.is_empty()) {
        const ByteRange range = transfer.to.hull();
        group_.mbarriers.check_plain_access({transfer.to.array, Use::write, operation.index,
                                             parties.starter % checks::actors::whole_group, 1, &range.begin,
                                             static_cast<std::uint32_t>(range.end - range.begin), range});
    }
    ++started_;
    group_.work += transfer.to.count * transfer.to.bytes / bytes_per_instruction;
    if (group_.races) {
        const auto joined = [](const Pieces& pieces) {
            return pieces.stride == pieces.bytes
                       ? Pieces{pieces.array, pieces.offset, pieces.bytes * pieces.count}
                       : pieces;
        };
        group_.races->start_copy(
            {joined(transfer.from), Use::read, operation.index, parties.reader, parties.starter, started_});
        group_.races->start_copy(
            {joined(transfer.to), Use::write, operation.index, parties.writer, parties.starter, started_});
    }
    if (lands_late()) {
        delayed_[parties.writer].push_back({transfer, started_});
    } else {
        move(transfer);
    }
}

void Copies::land(checks::Actor actor, std::uint64_t up_to) {
    const auto entry = delayed_.find(actor);
    if (entry == delayed_.end()) {
        return;
    }
    std::deque<Delayed>& queue = entry->second;
    for (; !queue.empty() && queue.front().number <= up_to; queue.pop_front()) {
        move(queue.front().transfer);
    }
    if (queue.empty()) {
        delayed_.erase(entry);
    }
}

void Copies::move(const Transfer& transfer) {
    Pieces to = transfer.to;
    Pieces from = transfer.from;
    if (to.is_empty()) {
        return;
    }
    if (to.stride == to.bytes && from.stride == from.bytes) {
        to = {to.array, to.offset, to.bytes * to.count};
        from = {from.array, from.offset, std::min(from.bytes * from.count, to.bytes)};
    }
    Region& destination = group_.memory[to.array];
    if (destination.space == isa::Space::global) {
        group_.memory.global().prepare_write(to.array, to.hull());
    }
    for (std::uint64_t piece = 0; piece < to.count; ++piece) {
        const std::uint64_t bytes = piece < from.count ? from.bytes : 0;
        std::byte* const target = destination.data + to.offset_of(piece);
        if (bytes != 0) {
            const Region& source = group_.memory[from.array];
            std::memmove(target, source.data + from.offset_of(piece), bytes);
            for (std::uint64_t byte = 0; byte < bytes && source.unwritten_count != 0; ++byte) {
                const std::uint64_t position = from.offset_of(piece) + byte;
                if (source.unwritten[position] == 0) {
                    continue;
                }
                const Taint taint = taint_at(
                    group_, source, position, 1,
                    {.origin = transfer.instruction, .source = isa::base_address(from.array) + position});
                if (reaches_field(group_.subject, from.array, position, taint)) {
                    report_unwritten(group_, transfer.instruction, checks::actors::whole_group, taint,
                                     "reaches an output");
                    break;
                }
            }
        }
        std::memset(target + bytes, 0, to.bytes - bytes);
        destination.mark_written(to.offset_of(piece), to.bytes);
    }
    ++group_.changes;
}

void Copies::report_event(const decoding::Decoded& operation, std::uint64_t event) {
    const bool is_copy = operation.instruction->opcode == isa::Opcode::group_copy;
    group_.log.add(checks::Kind::event_misuse, {operation.index, is_copy ? "copy" : "wait"}, [&] {
        const bool was_released = event != 0 && event < next_event_;
        return checks::Description{
            fmt::format("{} {} an event that {}", group_.subject.group_name(group_.number),
                        is_copy ? "joins a copy to" : "waits for",
                        was_released ? "an earlier wait released" : "no copy returned"),
            "An event lives from the copy that returns it to the one wait on it. Pass 0 to a copy for a new "
            "event, and wait only on paths that started one."};
    });
}

std::uint64_t Copies::start_group_copy(const decoding::Decoded& operation,
                                       std::span<const std::uint64_t> operands) {
    const std::uint64_t bytes = operation.instruction->attributes.element_bytes;
    const End to{operands[0], bytes, operands[2], operands[3]};
    const End from{operands[1], bytes, operands[2], operands[4]};
    std::uint64_t event = operands[5];
    if (!events_.contains(event)) {
        if (event != 0) {
            report_event(operation, event);
        }
        if (free_actors_.empty()) {
            free_actors_.push_back(new_actor());
        }
        event = next_event_++;
        events_[event] = {free_actors_.back(), operation.index};
        free_actors_.pop_back();
    }
    if (to.stride == 0 || from.stride == 0) {
        refuse(operation, "with a stride of 0", "The stride counts elements, and must be at least 1.");
    } else {
        start(operation, to, from, {checks::actors::whole_group, events_[event].actor, events_[event].actor});
    }
    return event;
}

void Copies::wait_events(const decoding::Decoded& operation, std::span<const std::uint64_t> events) {
    // One list may name a joined event twice, so nothing is released until all are checked.
    for (const std::uint64_t event : events) {
        if (!events_.contains(event)) {
            report_event(operation, event);
        }
    }
    for (const std::uint64_t event : events) {
        const auto released = events_.extract(event);
        if (released.empty()) {
            continue;
        }
        const checks::Actor actor = released.mapped().actor;
        land(actor);
        group_.ordering.acquire_in_whole_group(group_.ordering.completion(actor));
        if (group_.races) {
            group_.races->finish_group_copy(actor);
        }
        free_actors_.push_back(actor);
    }
}

void Copies::start_item_copy(Wavefront& wavefront, const decoding::Decoded& operation, unsigned lane) {
    const auto operand = [&](unsigned position) {
        return wavefront.registers.get(operation.operands[position], lane);
    };
    const std::uint32_t item = wavefront.first_item + lane;
    const std::uint64_t bytes = operation.instruction->attributes.element_bytes;
    if (operand(2) > bytes) {
        refuse(operation, fmt::format("of {} bytes that is to read {}", bytes, operand(2)),
               "The source size can only cut a copy short. Clamp it to the copy's size.");
    }
    const checks::Actor actor = checks::actors::async_copies_of(item);
    start(operation, {operand(0), bytes}, {operand(1), std::min(operand(2), bytes)}, {item, actor, actor});
}

void Copies::start_bulk_copy(Wavefront& wavefront, const decoding::Decoded& operation, unsigned lane) {
    const auto operand = [&](unsigned position) {
        return wavefront.registers.get(operation.operands[position], lane);
    };
    const std::uint32_t item = wavefront.first_item + lane;
    const std::uint64_t bytes = operand(2);
    if (bytes % bulk_alignment != 0) {
        group_.log.add(checks::Kind::misaligned_access, {operation.index, "copy"}, [&] {
            return checks::Description{
                fmt::format("{} starts a bulk copy of {} bytes", group_.item_name(item), bytes),
                "A bulk copy's size must be a multiple of 16 bytes. Round it up, and pad both arrays."};
        });
    }
    const bool signals_mbarrier = operation.operands.size() > 3;
    const std::uint64_t mbarrier = signals_mbarrier ? isa::widen_address(operand(3)) : 0;
    const std::optional<checks::Actor> signalling =
        signals_mbarrier ? group_.mbarriers.copy_actor(operation, item, mbarrier) : std::nullopt;
    start(operation, {operand(0), bytes}, {operand(1), bytes},
          {item, signalling.value_or(checks::actors::bulk_reads_of(item)),
           signalling.value_or(checks::actors::bulk_writes_of(item))});
    if (signalling) {
        group_.mbarriers.complete_copy(mbarrier, bytes);
    }
}

void Copies::commit(checks::Actor actor) {
    commit_groups_[actor].push_back({started_, group_.ordering.completion(actor)});
}

void Copies::wait(std::uint32_t item, checks::Actor actor, std::uint64_t pending, checks::Actor lands) {
    std::vector<CommitGroup>& groups = commit_groups_[actor];
    if (groups.size() <= pending) {
        return;
    }
    const auto end = groups.end() - static_cast<std::ptrdiff_t>(pending);
    land(lands, std::prev(end)->started);
    group_.ordering.acquire(item, 1, std::prev(end)->completion);
    if (group_.races && actor == checks::actors::async_copies_of(item)) {
        group_.races->finish_item_copies(item, std::prev(end)->started);
    }
    groups.erase(groups.begin(), end);
}

void Copies::execute(Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes) {
    for (const decoding::Slot operand : operation.operands) {
        require_written(group_, wavefront, operation, operand, lanes, "is passed to a copy");
    }
    for (const unsigned lane : EachLane(lanes)) {
        const std::uint32_t item = wavefront.first_item + lane;
        const auto pending = [&] {
            return wavefront.registers.get(operation.inputs[0], lane);
        };
        switch (operation.instruction->opcode) {
        case isa::Opcode::copy_async:
            start_item_copy(wavefront, operation, lane);
            break;
        case isa::Opcode::bulk_copy:
            start_bulk_copy(wavefront, operation, lane);
            break;
        case isa::Opcode::copy_commit:
            commit(checks::actors::async_copies_of(item));
            break;
        case isa::Opcode::bulk_commit:
            commit(checks::actors::bulk_reads_of(item));
            commit(checks::actors::bulk_writes_of(item));
            break;
        case isa::Opcode::copy_wait:
            wait(item, checks::actors::async_copies_of(item), pending(),
                 checks::actors::async_copies_of(item));
            break;
        case isa::Opcode::bulk_wait:
            wait(item, checks::actors::bulk_writes_of(item), pending(), checks::actors::bulk_writes_of(item));
            [[fallthrough]];
        default:
            wait(item, checks::actors::bulk_reads_of(item), pending(), checks::actors::bulk_writes_of(item));
        }
    }
}

} // namespace stagesim::sim::machine
