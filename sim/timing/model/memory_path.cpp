#include "sim/timing/model/memory_path.hpp"

namespace stagesim::sim::model {
namespace {

/// The passes over which the share of conflicts is averaged.
constexpr double conflict_window = 64;

Cycle whole(double time) {
    return static_cast<Cycle>(time);
}

std::uint64_t l1_lines(const devices::Device& device, std::uint64_t local_bytes) {
    const std::uint64_t taken = device.l1_shares_local_memory ? local_bytes : 0;
    const auto left = static_cast<double>(device.l1_bytes - std::min<std::uint64_t>(device.l1_bytes, taken));
    return static_cast<std::uint64_t>(left * device.l1_usable_share) / device.global_line_bytes;
}

} // namespace

MemoryPath::MemoryPath(const devices::Device& device, MemorySystem& memory, std::uint64_t local_bytes)
    : device_(device), memory_(memory), shape_(device), l1_(l1_lines(device, local_bytes)),
      local_pipeline_(device.local_pipeline), global_pipeline_(device.global_pipeline),
      engine_queue_(device.copy_queue) {
    const std::uint64_t lines = l1_lines(device, local_bytes);
    if (device.l1_pending_lines != 0 && lines != 0) {
        pending_lines_.emplace(std::min<std::uint64_t>(lines, device.l1_pending_lines));
    }
}

AccessTimes MemoryPath::local(const trace::TraceStep& step, Cycle now, double pass_cycles) {
    if (step.passes == 0) {
        return through_banks(now, device_.local_skipped_cycles, device_.local_latency);
    }
    const double start = banks_.book(static_cast<double>(now), step.passes * pass_cycles);
    const double conflicts = step.count * pass_cycles + conflict_share_ * (start - static_cast<double>(now));
    conflict_share_ = (conflict_share_ * conflict_window + step.count) / (conflict_window + step.passes);
    if (step.count != 0) {
        last_conflict_ = step.index;
    }
    return {local_pipeline_.enter(now, whole(start)), whole(start),
            whole(start + (step.passes - 1) * pass_cycles) + device_.local_latency, whole(conflicts)};
}

AccessTimes MemoryPath::through_banks(Cycle now, double cycles, unsigned latency) {
    const Cycle start = whole(banks_.book(static_cast<double>(now), cycles));
    return {local_pipeline_.enter(now, start), start, start + latency,
            whole(conflict_share_ * static_cast<double>(start - now))};
}

AccessTimes MemoryPath::match(Cycle now, unsigned values) {
    const Cycle start = whole(matcher_.book(static_cast<double>(now), values * device_.local_match_cycles));
    return {start, start, whole(matcher_.free_at()) + device_.local_shuffle_latency};
}

AccessTimes MemoryPath::read_id(Cycle now, Cycle ahead, unsigned latency) {
    const Cycle start = std::max(
        ahead, whole(constant_cache_.book(static_cast<double>(now), device_.constant_address_cycles)));
    return {start, start, start + latency};
}

AccessTimes MemoryPath::constant(const trace::TraceStep& step, Cycle now) {
    const double cycles = device_.constant_address_cycles;
    const double start = constant_cache_.book(static_cast<double>(now), step.passes * cycles);
    return {whole(start), whole(start), whole(start + (step.passes - 1) * cycles) + device_.constant_latency};
}

double MemoryPath::global_cycles(const trace::TraceStep& step) const {
    return std::max({device_.global_instruction_cycles, step.count * device_.global_line_cycles,
                     step.passes * device_.local_pass_cycles}) +
           (step.action == trace::Action::item_copy ? device_.local_copy_cycles : 0);
}

double MemoryPath::enter_global_path(const trace::TraceStep& step, Cycle now) {
    const double cycles = global_cycles(step);
    const double banks_free =
        device_.l1_shares_local_memory ? banks_.book(static_cast<double>(now), cycles) : 0;
    return global_path_.book(std::max(static_cast<double>(now), banks_free), cycles);
}

AccessTimes MemoryPath::global_times(Cycle now, double start, double done) {
    return {global_pipeline_.enter(now, whole(start)), whole(start), whole(done)};
}

AccessTimes MemoryPath::load(const trace::TraceStep& step, std::span<const trace::Request> requests,
                             Cycle now, bool uses_l1) {
    const auto booked = static_cast<double>(now);
    const double start = enter_global_path(step, now);
    const double last_pass = std::max(start, global_path_.free_at() - device_.global_instruction_cycles);
    const double fill_wait =
        device_.l1_fill_wait * std::clamp<double>(banks_.free_at() - booked, 0, device_.l2_latency);
    double done = last_pass + device_.l1_latency;
    double fill_cycles = 0;
    for (trace::Request request : requests) {
        Cache::Line* line = nullptr;
        if (uses_l1 && l1_.exists()) {
            Cache::Line evicted;
            line = &l1_.touch(request.line, evicted);
            line->valid = line->filled < invalidated_at_ ? 0 : line->valid;
            done = std::max(done, static_cast<double>(line->filled));
            if ((request.sectors & ~line->valid) == 0) {
                continue;
            }
            request.sectors =
                (device_.l1_fills_lines ? shape_.all_sectors() : request.sectors) & ~line->valid;
            line->valid |= request.sectors;
        }
        const double room = pending_lines_ ? static_cast<double>(pending_lines_->has_room_at()) : 0;
        global_path_.block_until(room);
        const double sent = outgoing_.book(booked, device_.global_request_cycles);
        const double received =
            incoming_.book(booked, shape_.bytes_of(request.sectors) / device_.global_read_bytes_per_cycle);
        const double arrived = memory_.read(request, {booked, std::max({last_pass, sent, received, room})},
                                            uses_l1 || !device_.l1_read_only) +
                               fill_wait;
        fill_cycles += device_.l1_fill_cycles;
        if (pending_lines_) {
            pending_lines_->push(whole(arrived));
        }
        if (line != nullptr) {
            line->filled = std::max(line->filled, whole(arrived));
        }
        done = std::max(done, arrived);
    }
    // Line fills overlap with the extra passes of a bank conflict.
    fill_cycles -= std::max(step.passes - 1, 0) * device_.local_pass_cycles;
    (device_.l1_shares_local_memory ? banks_ : global_path_).book(booked, std::max(fill_cycles, 0.0));
    global_path_.block_until(outgoing_.free_at() - device_.global_write_backlog);
    return global_times(now, start, done);
}

unsigned MemoryPath::packet_bytes(const trace::Request& request, bool is_private) const {
    const unsigned bytes = shape_.bytes_of(request.sectors);
    return bytes + (request.bytes < bytes || is_private ? device_.global_partial_write_bytes : 0);
}

double MemoryPath::send_write(unsigned bytes, double now, double start) {
    const double cycles =
        std::max(device_.global_request_cycles, bytes / device_.global_write_bytes_per_cycle);
    return std::max(start, outgoing_.book(now, cycles));
}

AccessTimes MemoryPath::store(const trace::TraceStep& step, std::span<const trace::Request> requests,
                              Cycle now) {
    const auto booked = static_cast<double>(now);
    const double start = enter_global_path(step, now);
    double taken = start;
    for (const trace::Request& request : requests) {
        if (step.action == trace::Action::private_store && l1_.exists()) {
            Cache::Line evicted;
            l1_.touch(request.line, evicted).valid |= request.sectors;
        }
        const unsigned bytes = packet_bytes(request, step.action == trace::Action::private_store);
        taken = std::max(taken, memory_.write(request, bytes, {booked, send_write(bytes, booked, start)}));
    }
    global_path_.block_until(taken - device_.global_write_backlog);
    return global_times(now, start, taken);
}

AccessTimes MemoryPath::atomic(const trace::TraceStep& step, std::span<const trace::Request> requests,
                               Cycle now, bool is_float) {
    const auto booked = static_cast<double>(now);
    const double start = enter_global_path(step, now);
    const double round_cycles =
        std::max(device_.global_atomic_cycles, is_float ? device_.global_float_atomic_cycles : 0);
    double done = start;
    for (const trace::Request& request : requests) {
        done = std::max(done,
                        memory_.atomic(request,
                                       {booked, send_write(shape_.bytes_of(request.sectors), booked, start)},
                                       round_cycles));
    }
    global_path_.block_until(done - device_.dram_latency - device_.global_write_backlog);
    return global_times(now, start, done + device_.global_atomic_latency);
}

Cycle MemoryPath::queue_among_atomics(std::span<const trace::Request> requests, Cycle now) {
    Cycle turn = now;
    for (const trace::Request& request : requests) {
        Server& unit = memory_.atomic_unit_of(request.line);
        turn = std::max(turn, whole(unit.book(static_cast<double>(now), device_.global_atomic_cycles)));
    }
    return turn - now;
}

AccessTimes MemoryPath::engine_copy(const trace::Effect& copy, std::span<const trace::Request> requests,
                                    Cycle now) {
    const auto booked = static_cast<double>(now);
    const std::int64_t commands =
        std::max<std::int64_t>((copy.bytes + device_.copy_command_bytes - 1) / device_.copy_command_bytes, 1);
    engine_.book(booked, static_cast<double>(commands) * device_.copy_command_cycles);
    double done = engine_.free_at();
    for (const trace::Request& request : requests) {
        const MemorySystem::Departure time{
            booked, engine_.book(booked, shape_.bytes_of(request.sectors) / device_.copy_bytes_per_cycle)};
        done = std::max(done, copy.kind == trace::Effect::Kind::read_copy
                                  ? memory_.read(request, time, true)
                                  : memory_.write(request, packet_bytes(request, false), time) +
                                        device_.global_ack_latency);
    }
    const AccessTimes times{whole(engine_.free_at()), now, whole(done) + device_.copy_latency};
    for (std::int64_t command = 0; command < commands; ++command) {
        engine_queue_.push(times.done);
    }
    return times;
}

} // namespace stagesim::sim::model
