#include "isa/analysis/loops.hpp"

#include "isa/analysis/dominators.hpp"
#include "isa/program/folding.hpp"

#include <algorithm>
#include <map>

namespace stagesim::isa::analysis {
namespace {

constexpr std::uint64_t most_counted_trips = 4096;
constexpr std::size_t longest_exit_test = 24;

/// Splits a value into another value plus a constant.
std::pair<Value, std::int64_t> without_constant(const Definitions& definitions, const Value& value) {
    const Instruction* sum = definitions.writer(value, Opcode::add);
    if (sum != nullptr && sum->operands[1].is_immediate()) {
        return {sum->operands[0], signed_value(sum->operands[1])};
    }
    return {value, 0};
}

} // namespace

Loops::Loops(const Program& program) : flow(program), definitions(program), program_(program) {
    const Dominators dominators(flow);
    for (std::size_t index = 0; index < flow.loops.size(); ++index) {
        const Loop& loop = flow.loops[index];
        const std::vector<BlockId>& edges = flow.predecessors[loop.header];
        if (edges.size() != 2) {
            continue;
        }
        const bool is_latch_first = flow.contains(loop, edges[0]);
        const BlockId entry = edges[is_latch_first ? 1 : 0];
        const BlockId latch = edges[is_latch_first ? 0 : 1];
        if (!flow.contains(loop, entry) && dominators.dominates(loop.header, latch)) {
            const bool has_inner = index + 1 < flow.loops.size() && flow.loops[index + 1].parent == index;
            simple.push_back({loop, entry, latch, !has_inner});
        }
    }
}

std::span<const BlockId> Loops::blocks(const Loop& loop) const {
    return {flow.order.data() + loop.begin, flow.order.data() + loop.end};
}

bool Loops::is_invariant(const Loop& loop, const Value& value) const {
    return std::ranges::none_of(definitions.writers(value),
                                [&](const Site& site) { return flow.contains(loop, site.block); });
}

std::optional<LoopVariable> Loops::variable(const SimpleLoop& loop, const Value& value) const {
    const Instruction* copy = definitions.writer(value, Opcode::move);
    if (copy == nullptr || definitions.writers(value).front().block != loop.header) {
        return std::nullopt;
    }
    LoopVariable found{.current = value, .merge = copy->operands[0]};
    for (const Site& site : definitions.writers(found.merge)) {
        (site.block == loop.latch ? found.next : found.initial) = definitions.at(site).operands[0];
    }
    return found;
}

std::optional<Value> Loops::step(const SimpleLoop& loop, const Value& value) const {
    const std::optional<LoopVariable> carried = variable(loop, value);
    const Instruction* sum = carried ? definitions.writer(carried->next, Opcode::add) : nullptr;
    for (unsigned side = 0; sum != nullptr && side < 2; ++side) {
        if (sum->operands[side] == value && is_invariant(loop, sum->operands[1 - side])) {
            return sum->operands[1 - side];
        }
    }
    return std::nullopt;
}

std::optional<BlockId> Loops::exit(const SimpleLoop& loop) const {
    for (const BlockId successor : program_.blocks[loop.latch].successors) {
        if (!flow.contains(loop, successor)) {
            return successor;
        }
    }
    return std::nullopt;
}

std::optional<Counter> Loops::counter(const SimpleLoop& loop) const {
    const Block& latch = program_.blocks[loop.latch];
    const Instruction* test =
        exit(loop) ? definitions.writer(latch.instructions.back().operands[0]) : nullptr;
    if (test == nullptr || !has_trait(test->opcode, Trait::tests_equality | Trait::tests_order)) {
        return std::nullopt;
    }
    const bool is_bound_first = is_invariant(loop, test->operands[0]);
    const Value bound = test->operands[is_bound_first ? 0 : 1];
    const Value tested = test->operands[is_bound_first ? 1 : 0];
    const Instruction* sum = definitions.writer(tested, Opcode::add);
    if (sum == nullptr || !is_invariant(loop, bound) ||
        (bound.type != Type::i32 && bound.type != Type::i64)) {
        return std::nullopt;
    }
    const Value current = sum->operands[is_invariant(loop, sum->operands[0]) ? 1 : 0];
    const std::optional<Value> stride = step(loop, current);
    if (!stride || variable(loop, current)->next != tested) {
        return std::nullopt;
    }

    Counter found{*variable(loop, current), *stride, bound};
    found.is_descending = stride->is_immediate() && signed_value(*stride) < 0;
    const bool repeats_if_true = latch.successors[0] == loop.header;
    const Opcode opcode = test->opcode;
    if (opcode == Opcode::equal || opcode == Opcode::not_equal) {
        found.tests_inequality = true;
        return (opcode == Opcode::not_equal) == repeats_if_true ? std::optional(found) : std::nullopt;
    }
    // Repeating if "a < b" is false means repeating if "b <= a".
    found.is_signed = info(opcode).domain == Domain::signed_integer;
    found.is_inclusive =
        (opcode == Opcode::less_equal_signed || opcode == Opcode::less_equal_unsigned) == repeats_if_true;
    const bool stays_above_bound = is_bound_first == repeats_if_true;
    return stays_above_bound == found.is_descending ? std::optional(found) : std::nullopt;
}

/// The instructions that decide the latch's branch, in execution order; nothing unless they depend only on
/// constants.
std::optional<std::vector<Site>> Loops::exit_test(const SimpleLoop& loop) const {
    std::vector<Site> sites;
    std::vector<Value> pending = program_.blocks[loop.latch].instructions.back().operands;
    while (!pending.empty()) {
        const Value value = pending.back();
        pending.pop_back();
        if (value.is_immediate()) {
            continue;
        }
        const Instruction* instruction = definitions.writer(value);
        if (instruction == nullptr || !is_pure(instruction->opcode) || is_invariant(loop, value) ||
            sites.size() > longest_exit_test) {
            return std::nullopt;
        }
        const Site site = definitions.writers(value).front();
        if (std::ranges::find(sites, site) != sites.end()) {
            continue;
        }
        sites.push_back(site);
        if (const std::optional<LoopVariable> carried = variable(loop, value)) {
            const std::span<const Site> copies = definitions.writers(carried->merge);
            sites.insert(sites.end(), copies.begin(), copies.end());
            pending.insert(pending.end(), {carried->initial, carried->next});
        } else {
            pending.insert(pending.end(), instruction->operands.begin(), instruction->operands.end());
        }
    }
    std::ranges::sort(sites, {}, [&](Site site) { return std::pair(flow.position[site.block], site.index); });
    return sites;
}

// Evaluating the exit test handles `s /= 2` and `s <<= 1` as easily as `++i`.
std::optional<std::uint64_t> Loops::simulated_trip_count(const SimpleLoop& loop) const {
    const std::optional<std::vector<Site>> sites = exit_test(loop);
    if (!sites) {
        return std::nullopt;
    }
    std::map<RegisterId, std::uint64_t> registers;
    const auto bits_in = [&](const Value& value) {
        return value.is_immediate() ? value.bits : registers[value.id()];
    };
    const Block& latch = program_.blocks[loop.latch];
    for (std::uint64_t trips = 1; trips <= most_counted_trips; ++trips) {
        for (const Site& site : *sites) {
            if (trips == 1 || flow.contains(loop, site.block)) {
                Instruction instruction = definitions.at(site);
                for (Value& operand : instruction.operands) {
                    operand = Value::immediate(operand.type, bits_in(operand));
                }
                const std::optional<Value> result = fold(program_, instruction);
                if (!result) {
                    return std::nullopt;
                }
                registers[instruction.results[0].id()] = result->bits;
            }
        }
        if (latch.successors[bits_in(latch.instructions.back().operands[0]) != 0 ? 0 : 1] != loop.header) {
            return trips;
        }
    }
    return std::nullopt;
}

// As in `for (int k = first; k < first + 16; ++k)`, where C lets a compiler assume that nothing overflows.
std::optional<std::uint64_t> Loops::relative_trip_count(const SimpleLoop& loop) const {
    const std::optional<Counter> count = counter(loop);
    if (!count || !count->is_signed || count->tests_inequality || count->bound.type != Type::i32 ||
        !count->step.is_immediate() || signed_value(count->step) <= 0) {
        return std::nullopt;
    }
    const auto [start, start_offset] = without_constant(definitions, count->initial);
    const auto [end, end_offset] = without_constant(definitions, count->bound);
    const std::int64_t distance = end_offset - start_offset + (count->is_inclusive ? 1 : 0);
    if (start != end || distance <= 0 || distance > std::int64_t{most_counted_trips}) {
        return std::nullopt;
    }
    return (distance - 1) / signed_value(count->step) + 1;
}

std::optional<std::uint64_t> Loops::trip_count(const SimpleLoop& loop) const {
    if (!exit(loop)) {
        return std::nullopt;
    }
    const std::optional<std::uint64_t> trips = relative_trip_count(loop);
    return trips ? trips : simulated_trip_count(loop);
}

} // namespace stagesim::isa::analysis
