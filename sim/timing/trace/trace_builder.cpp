#include "sim/timing/trace/trace_builder.hpp"

#include <boost/container/flat_set.hpp>

#include <bit>
#include <cmath>
#include <utility>

namespace stagesim::sim::trace {
namespace {

/// More steps than this after a failed test of an mbarrier are work, and not a loop that polls.
constexpr std::size_t longest_poll = 256;
/// A store can merge with the previous store only if it follows within this many steps.
constexpr std::size_t combining_steps = 6;

constexpr std::size_t most_lanes_matched = 64;

std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/// How many of a store's lines the next store can still merge with. Past the capacity this soon drops to
/// none, since the lines that miss evict those that would have hit.
std::size_t lines_kept(std::size_t lines, std::size_t capacity) {
    const std::size_t excess = lines - std::min(lines, capacity);
    return lines - std::min(lines, 3 * excess);
}

void describe_cross_lane(const machine::Step& step, const devices::Device& device, TraceStep& record) {
    const isa::Instruction& instruction = *step.instruction;
    // A scan or a reduction takes a shuffle for each halving of the wavefront.
    record.passes = isa::has_trait(instruction.opcode, isa::Trait::combines)
                        ? std::countr_zero(device.chip_wavefront_width)
                        : 1;
    if (instruction.opcode == isa::Opcode::wavefront_reduce && device.local_reduces_integers &&
        instruction.results[0].type == isa::Type::i32) {
        record.count = 1;
    } else if (instruction.opcode == isa::Opcode::match_any && device.local_match_cycles != 0) {
        boost::container::small_flat_set<std::uint64_t, most_lanes_matched> values;
        for (std::uint64_t rest = step.lanes; rest != 0; rest &= rest - 1) {
            values.insert(step.operand(1, std::countr_zero(rest)));
        }
        record.count = values.size();
    }
}

bool has_special_operand(const machine::Step& step) {
    const bool is_double = step.instruction->results[0].type == isa::Type::f64;
    for (std::uint64_t rest = step.lanes; rest != 0; rest &= rest - 1) {
        for (unsigned operand = 0; operand < step.instruction->operands.size(); ++operand) {
            const std::uint64_t bits = step.operand(operand, std::countr_zero(rest));
            if (is_double ? !std::isnormal(std::bit_cast<double>(bits))
                          : !std::isnormal(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))) {
                return true;
            }
        }
    }
    return false;
}

/// A card has one instruction for an image, for which the access to the texel stands.
bool is_part_of_image_access(const isa::Program& program, const TimedOperation& operation,
                             const machine::Step& step) {
    if (step.lanes == 0 && step.instruction->attributes.is_texel) {
        return true;
    }
    return operation.action == Action::fold &&
           program.locations[step.instruction->location].is_in_texture_unit;
}

} // namespace

TraceBuilder::TraceBuilder(const TimedLaunch& launch, LedgerOf ledger_of, Windows windows)
    : launch_(launch), ledger_of_(std::move(ledger_of)), windows_(windows), banks_(launch.device),
      coalescing_(launch.device), placement_(launch.program, launch.space, launch.device.global_line_bytes) {
    constexpr std::uint32_t widest_access = 16;
    std::uint64_t local_end = 0;
    for (isa::ArrayId array = 0; array < launch.program.arrays.size(); ++array) {
        local_offsets_.push_back(
            round_up(local_end, std::max(launch.program.arrays[array].alignment, widest_access)));
        if (launch.program.arrays[array].skew != 0) {
            // The addresses of such an array already say where it lies.
            local_offsets_.back() = 0;
        } else if (launch.program.arrays[array].space == isa::Space::local) {
            local_end = local_offsets_.back() + launch.space[array].bytes;
        }
    }
}

TraceBuilder::OpenGroup& TraceBuilder::open(std::uint64_t group) {
    if (current_ == nullptr || current_number_ != group) {
        const auto [entry, is_new] = groups_.try_emplace(group);
        current_ = &entry->second;
        current_number_ = group;
        current_->ledger = is_new ? ledger_of_(group) : current_->ledger;
        if (is_new && current_->ledger != nullptr) {
            current_->wavefronts.resize(launch_.group_wavefronts);
            current_->progress.resize(launch_.group_wavefronts);
        }
    }
    return *current_;
}

WavefrontTrace& TraceBuilder::trace_for(OpenGroup& group, const machine::Step& step) {
    if (windows_.period == 1) {
        return group.wavefronts[step.wavefront];
    }
    Progress& progress = group.progress[step.wavefront];
    if (isa::family_of(step.instruction->opcode) == isa::Family::group_function) {
        progress.position = std::ranges::max_element(group.progress, {}, &Progress::position)->position;
    } else {
        ++progress.position;
    }
    const bool was_in_window = std::exchange(progress.is_in_window, windows_.contain(progress.position));
    if (!was_in_window || !progress.is_in_window) {
        progress.open_begin = progress.open_end = 0;
    }
    if (progress.is_in_window) {
        return group.wavefronts[step.wavefront];
    }
    ++group.skipped_steps;
    skipped_.clear();
    return skipped_;
}

void TraceBuilder::on_step(const machine::Step& step) {
    OpenGroup& group = open(step.group);
    if (group.ledger == nullptr) {
        return;
    }
    const TimedOperation& operation = launch_.timed.operations[step.index];
    Account& account = group.ledger->accounts[step.index];
    if (!is_part_of_image_access(launch_.program, operation, step)) {
        account.executed += 1;
        account.active_lanes += std::popcount(step.lanes);
    }

    Entry entry{step, operation, group, trace_for(group, step), account, {step.index, operation.action}};
    if (depends_on_operands(operation.action)) {
        if (operation.action == Action::mbarrier_wait && step.lanes != 0) {
            return; // on_outcome records the tests that pass
        }
        group.progress[step.wavefront].failed_poll.reset();
        describe(entry);
    } else if (operation.checks_operands && has_special_operand(step)) {
        entry.record.count = launch_.device.issue_special_operands;
    }
    entry.trace.steps.push_back(entry.record);
}

void TraceBuilder::on_outcome(const machine::Step& step, std::uint64_t outcome) {
    OpenGroup& group = open(step.group);
    if (group.ledger == nullptr || !group.progress[step.wavefront].is_in_window || step.lanes == 0) {
        return;
    }
    Progress& progress = group.progress[step.wavefront];
    WavefrontTrace& trace = group.wavefronts[step.wavefront];
    if (step.instruction->opcode == isa::Opcode::group_copy) {
        progress.events.emplace_back(outcome, progress.group_copies++);
        return;
    }
    // How often a poll fails depends on the executor's schedule. The model waits once instead.
    if (progress.failed_poll && trace.steps.size() - *progress.failed_poll <= longest_poll) {
        trace.steps.resize(*progress.failed_poll);
    }
    if (outcome == 0) {
        progress.failed_poll = trace.steps.size();
        return;
    }
    progress.failed_poll.reset();
    const unsigned lane = std::countr_zero(outcome);
    const bool by_parity = step.instruction->opcode == isa::Opcode::mbarrier_test_parity;
    const std::uint64_t mbarrier =
        isa::without_rank(step.operand(0, lane) + step.instruction->attributes.offset);
    add_share_of_peers(group, step, mbarrier);
    trace.effects.push_back({by_parity ? Effect::Kind::wait_parity : Effect::Kind::wait_own_arrival, mbarrier,
                             static_cast<std::uint32_t>(step.operand(1, lane) & 1)});
    trace.steps.push_back({.index = step.index, .action = Action::mbarrier_wait, .count = 1});
}

void TraceBuilder::on_event(std::uint64_t group, const machine::Event& event) {
    if (std::holds_alternative<machine::GroupFinished>(event) && open(group).ledger == nullptr) {
        forget(group);
    } else if (const auto* const started = std::get_if<machine::OperationStarted>(&event)) {
        if (launch_.timed.operations[started->operation.instruction].action == Action::bulk_copy) {
            add_bulk_copy(open(group), started->operation);
        }
    } else if (const auto* const completed = std::get_if<machine::MbarrierPhaseCompleted>(&event)) {
        note_completed_phase(open(group), completed->address);
    }
}

bool TraceBuilder::take_steps(std::uint64_t group, std::uint32_t wavefront, bool has_ended,
                              WavefrontTrace& trace) {
    OpenGroup& opened = open(group);
    Progress& progress = opened.progress[wavefront];
    WavefrontTrace& own = opened.wavefronts[wavefront];
    // The steps after a failed test stay here, since the next test may take them back.
    if (has_ended || own.steps.size() - progress.failed_poll.value_or(0) > longest_poll) {
        progress.failed_poll.reset();
    }
    const std::size_t taken = progress.failed_poll.value_or(own.steps.size());
    if (taken == 0) {
        return false;
    }
    std::swap(trace, own);
    own.clear();
    own.steps.assign(trace.steps.begin() + static_cast<std::ptrdiff_t>(taken), trace.steps.end());
    trace.steps.resize(taken);
    trace.is_last = has_ended;
    placement_.apply(trace.requests);
    if (progress.failed_poll) {
        progress.failed_poll = 0;
    }
    progress.open_begin = progress.open_end = 0;
    return true;
}

void TraceBuilder::forget(std::uint64_t group) {
    groups_.erase(group);
    current_ = nullptr;
}

void TraceBuilder::describe(Entry& entry) {
    const machine::Step& step = entry.step;
    const isa::Instruction& instruction = *step.instruction;
    const unsigned width = launch_.device.chip_wavefront_width;
    if (isa::info(instruction.opcode).unit == isa::Unit::memory) {
        describe_access(entry);
        return;
    }
    if (step.lanes == 0) {
        entry.record.action = Action::arithmetic;
        return;
    }
    switch (entry.record.action) {
    case Action::shuffle:
        describe_cross_lane(step, launch_.device, entry.record);
        break;
    case Action::barrier:
    case Action::barrier_arrive:
        if (instruction.opcode == isa::Opcode::named_barrier_sync ||
            instruction.opcode == isa::Opcode::named_barrier_arrive) {
            entry.record.name = step.operand(0, first_lane(step));
            entry.record.count = (step.operand(1, first_lane(step)) + width - 1) / width;
        } else if (instruction.opcode == isa::Opcode::cluster_wait) {
            entry.record.name = TraceStep::in_cluster;
        }
        break;
    case Action::wait_copies:
    case Action::wait_bulk:
    case Action::wait_bulk_reads:
    case Action::wait_products:
        entry.record.count = step.operand(0, first_lane(step));
        break;
    case Action::item_copy:
        describe_item_copy(entry);
        break;
    case Action::group_copy:
        describe_group_copy(entry);
        break;
    case Action::product:
        describe_product(entry);
        break;
    case Action::wait_group_copies:
        describe_event_wait(entry);
        break;
    case Action::mbarrier_update:
        describe_mbarrier_update(entry);
        break;
    default:
        break;
    }
}

bool TraceBuilder::is_local(std::uint64_t address) const {
    const launch::BoundArray* const array = launch_.space.find(address);
    return array != nullptr && array->space == isa::Space::local;
}

LaneAccess TraceBuilder::placed(const machine::Step& step, const LaneAccess& access,
                                Addresses& storage) const {
    const devices::Device& device = launch_.device;
    const std::uint64_t first = access.addresses[std::countr_zero(access.lanes)];
    const isa::ArrayId array = isa::array_of(first);
    const std::uint64_t base = isa::base_address(array);
    // A work-group reuses the memory of one that has ended.
    const std::uint64_t place = step.group % (std::uint64_t{launch_.unit_groups} * device.chip_compute_units);
    const std::uint64_t bytes = round_up(launch_.space[array].bytes, device.global_line_bytes);
    const bool is_private = !is_local(first);
    const std::uint64_t lane_bytes =
        std::max<std::uint64_t>(std::bit_ceil(access.bytes), sizeof(std::uint32_t));

    for (std::uint64_t rest = access.lanes; rest != 0; rest &= rest - 1) {
        const unsigned lane = std::countr_zero(rest);
        const std::uint64_t address = access.addresses[lane];
        if (is_private) {
            // The lanes' private arrays are interleaved, so that equal indices coalesce.
            const std::uint64_t row = (place * launch_.group_wavefronts + step.wavefront) * bytes +
                                      ((address - base) & ~(lane_bytes - 1));
            storage[lane] = base + row * device.chip_wavefront_width + lane * lane_bytes;
        } else if (device.local_in_global_memory) {
            storage[lane] = address + place * bytes;
        } else {
            const isa::ArrayId own = std::min<std::size_t>(isa::array_of(address), local_offsets_.size() - 1);
            storage[lane] =
                local_offsets_[own] + (address & ((std::uint64_t{1} << isa::short_array_shift) - 1));
        }
    }
    return {storage, access.lanes, access.bytes};
}

void TraceBuilder::describe_access(Entry& entry) {
    const machine::Step& step = entry.step;
    const devices::Device& device = launch_.device;
    const LaneAccess access{{step.addresses, device.chip_wavefront_width},
                            served_lanes(*step.instruction, step.lanes),
                            isa::access_bytes(*step.instruction)};
    if (access.lanes == 0) {
        const bool is_on_chip =
            step.instruction->attributes.space == isa::Space::local && !device.local_in_global_memory;
        entry.record.action = is_on_chip ? Action::local_access : Action::arithmetic;
        // Of the accesses for each size of texel, only the one that fits the image stands for an instruction.
        entry.record.action = step.instruction->attributes.is_texel ? Action::fold : entry.record.action;
        return;
    }
    const launch::BoundArray* const array = launch_.space.find(step.addresses[first_lane(step)]);
    const bool is_global =
        array == nullptr || (array->space == isa::Space::constant && array->declaration->is_read_as_global);
    const isa::Space space = is_global ? isa::Space::global : array->space;
    Addresses storage; // NOLINT: only the active lanes' places are read
    if (space == isa::Space::constant) {
        std::size_t count = 0;
        for (std::uint64_t rest = step.lanes; rest != 0; rest &= rest - 1) {
            const std::uint64_t address = step.addresses[std::countr_zero(rest)];
            if (std::find(storage.begin(), storage.begin() + count, address) == storage.begin() + count) {
                storage[count++] = address;
            }
        }
        entry.record.action = Action::constant_load;
        entry.record.passes = count;
    } else if (space == isa::Space::local && !device.local_in_global_memory) {
        describe_local_access(entry, placed(step, access, storage));
        for (const unsigned lane :
             memory::EachLane(launch_.invocation.launch.has_clusters() ? access.lanes : 0)) {
            entry.record.name = own_address(step.addresses[lane]) ? entry.record.name : TraceStep::in_cluster;
        }
    } else {
        describe_global_access(entry, space == isa::Space::global ? access : placed(step, access, storage),
                               array);
    }
}

void TraceBuilder::describe_local_access(Entry& entry, const LaneAccess& access) {
    const auto [use, repeats] =
        banking_of(launch_.device, *entry.step.instruction, !entry.operation.results.empty());
    const Passes passes = bank_passes(banks_, access, use);
    entry.record.action = repeats > 1 ? Action::retried_atomic : Action::local_access;
    entry.record.passes = passes.count * repeats;
    entry.record.count = (passes.count - passes.ideal) * repeats;
    entry.account.local_passes += entry.record.passes;
    entry.account.ideal_local_passes += passes.ideal * repeats;
}

/// The four warps share the reading of B, and each reads its own rows of A.
void TraceBuilder::describe_product(Entry& entry) {
    const isa::Instruction& instruction = *entry.step.instruction;
    const isa::MatrixProduct& product = instruction.attributes.product;
    const unsigned lines = product.n + (isa::has_descriptor_of_a(instruction) ? product.m : 0);
    const unsigned bytes = lines * product.k * isa::size_of(product.a);
    const unsigned passes = bytes / (banks_.banks * banks_.bank_bytes);
    entry.record.passes = (passes + entry.step.wavefront % isa::warpgroup_warps) / isa::warpgroup_warps;
    entry.account.local_passes += entry.record.passes;
    entry.account.ideal_local_passes += entry.record.passes;
}

void TraceBuilder::describe_global_access(Entry& entry, const LaneAccess& access,
                                          const launch::BoundArray* array) {
    const devices::Device& device = launch_.device;
    const isa::Instruction& instruction = *entry.step.instruction;
    const bool is_private = array != nullptr && array->space == isa::Space::private_memory;
    const isa::Opcode kind = access_kind(instruction);
    if (kind == isa::Opcode::store) {
        entry.record.action = is_private ? Action::private_store : Action::store;
    } else if (kind == isa::Opcode::atomic) {
        entry.record.action = Action::global_atomic;
    } else {
        const bool is_constant =
            array != nullptr && array->declaration->is_read_only && array->declaration->is_restrict;
        const bool must_be_fresh =
            instruction.attributes.is_volatile || instruction.opcode == isa::Opcode::atomic;
        if (device.l1_read_only ? !is_constant : instruction.attributes.bypasses_l1 || must_be_fresh) {
            entry.record.action = Action::uncached_load;
        }
    }
    if (device.l1_shares_local_memory && kind != isa::Opcode::atomic) {
        entry.record.passes =
            bank_passes(banks_, access, kind == isa::Opcode::load ? BankUse::load : BankUse::store).count;
    }
    add_requests(entry, access, !is_private);
    if (entry.record.action == Action::store) {
        combine_writes(entry);
    }
}

void TraceBuilder::combine_writes(Entry& entry) {
    Progress& progress = entry.group.progress[entry.step.wavefront];
    std::vector<Request>& requests = entry.trace.requests;
    const std::size_t step = entry.trace.steps.size();
    const std::size_t own = requests.size() - entry.record.count;
    const bool follows_at_once =
        step - std::exchange(progress.last_store, step) <= combining_steps && own == progress.open_end;
    progress.open_begin =
        own -
        (follows_at_once ? lines_kept(own - progress.open_begin, launch_.device.global_combined_lines) : 0);
    const std::span open = std::span(requests).first(own).subspan(progress.open_begin);
    const auto merges = [&](const Request& request) {
        const auto earlier = std::ranges::find(open, request.line, &Request::line);
        if (earlier != open.end()) {
            earlier->sectors |= request.sectors;
            earlier->bytes = std::min<unsigned>(earlier->bytes + request.bytes, coalescing_.line_bytes);
        }
        return earlier != open.end();
    };
    requests.erase(
        std::remove_if(requests.begin() + static_cast<std::ptrdiff_t>(own), requests.end(), merges),
        requests.end());
    entry.record.count = requests.size() - own;
    progress.open_end = requests.size();
}

void TraceBuilder::add_requests(Entry& entry, const LaneAccess& access, bool is_counted) {
    const std::size_t before = entry.trace.requests.size();
    const Transactions transactions = coalesce(coalescing_, access, entry.trace.requests);
    entry.record.count = entry.trace.requests.size() - before;
    if (is_counted) {
        entry.account.global_transactions += transactions.count;
        entry.account.ideal_global_transactions += transactions.ideal;
        entry.account.global_bytes += std::popcount(access.lanes) * access.bytes;
    }
}

} // namespace stagesim::sim::trace
