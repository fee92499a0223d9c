#include "sim/timing/lowering/analysis/dependences.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>
#include <numeric>

namespace stagesim::sim::lowering {
namespace {

/// The kinds of clause, in the order in which they take turns. Stores and waits are steps of the control-flow
/// program.
enum class Clause : std::uint8_t { alu, fetch, write, none };

constexpr unsigned clause_kinds = 4;
constexpr std::array<std::string_view, 3> clause_names{"ALU", "fetch", "write"};

Clause clause_of(const Instruction& instruction, const LoweringOptions& options) {
    if (is_access(instruction) && is_off_chip(instruction.attributes.space, options) &&
        !is_constant_operand(instruction)) {
        return instruction.opcode == Opcode::load ? Clause::fetch : Clause::write;
    }
    return instruction.opcode == Opcode::wait_ack || is_terminator(instruction.opcode) ? Clause::none
                                                                                       : Clause::alu;
}

/// A texel has an access for each size that it may have, and only one of them counts.
bool takes_room(const Instruction& instruction) {
    return !instruction.attributes.is_texel || access_bytes(instruction) == 1;
}

/// Gives each instruction the earliest clause of its kind, and sorts an ALU clause by depth, so that
/// independent operations lie side by side for the bundles.
void sort_into_clauses(std::span<Instruction> region, const Aliasing& aliasing,
                       const LoweringOptions& options) {
    const std::vector<std::vector<Dependence>> dependences = find_dependences(region, aliasing);
    std::vector<std::pair<unsigned, unsigned>> turn_and_depth(region.size());
    for (std::size_t position = 0; position < region.size(); ++position) {
        const Clause kind = clause_of(region[position], options);
        auto& [turn, depth] = turn_and_depth[position];
        for (const Dependence& dependence : dependences[position]) {
            const bool is_dependent_fetch = kind == Clause::fetch && dependence.is_data;
            turn = std::max(turn, turn_and_depth[dependence.on].first + (is_dependent_fetch ? 1 : 0));
        }
        while (turn % clause_kinds != static_cast<unsigned>(kind)) {
            ++turn;
        }
        for (const Dependence& dependence : dependences[position]) {
            if (turn_and_depth[dependence.on].first == turn) {
                depth = std::max(depth, turn_and_depth[dependence.on].second + (dependence.is_data ? 1 : 0));
            }
        }
    }
    std::vector<std::uint32_t> order(region.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::uint32_t position) { return std::pair(turn_and_depth[position], position); });
    reorder(region, order);
}

/// Sorts a body piece by piece, each with one clause's worth of loads, which bounds the registers in use.
void sort_body(std::span<Instruction> body, const Aliasing& aliasing, const LoweringOptions& options) {
    while (!body.empty()) {
        std::size_t size = 0;
        unsigned loads = 0;
        for (; size < std::min(body.size(), reordering_window); ++size) {
            loads += body[size].opcode == Opcode::load && !is_constant_operand(body[size]) &&
                             takes_room(body[size])
                         ? 1
                         : 0;
            if (size > 0 && loads > options.fetch_clause_size) {
                break;
            }
        }
        sort_into_clauses(body.first(size), aliasing, options);
        body = body.subspan(size);
    }
}

void mark_clauses(Program& program, BlockId block, const LoweringOptions& options) {
    Clause open = Clause::none;
    unsigned size = 0;
    std::vector<Value> fetched;
    rewrite_block(program, block, [&](Instruction& instruction, Emitter& emitter) {
        if (instruction.opcode == Opcode::move ||
            (program.locations[instruction.location].is_in_texture_unit &&
             !is_terminator(instruction.opcode))) {
            emitter.append(std::move(instruction));
            return;
        }
        const Clause kind = clause_of(instruction, options);
        const bool is_full =
            size >= (kind == Clause::alu ? options.alu_clause_size : options.fetch_clause_size);
        const bool needs_fetched =
            std::ranges::find_first_of(instruction.operands, fetched) != instruction.operands.end();
        if (kind != Clause::none && (kind != open || is_full || needs_fetched)) {
            Instruction start =
                marker(Marker::clause, std::string(clause_names[static_cast<unsigned>(kind)]) + " clause");
            // Only further independent fetches go ahead while a fetch clause is under way.
            if (kind != Clause::fetch || needs_fetched) {
                start.operands.swap(fetched);
            }
            emitter.append(std::move(start));
            size = 0;
        }
        if (kind == Clause::fetch) {
            fetched.insert(fetched.end(), instruction.results.begin(), instruction.results.end());
        }
        size += takes_room(instruction) ? 1 : 0;
        open = info(instruction.opcode).unit == Unit::barrier ? Clause::none : kind;
        emitter.append(std::move(instruction));
    });
}

} // namespace

void form_clauses(Program& program, const LoweringOptions& options) {
    const Aliasing aliasing(program, options);
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        sort_body(body_of(program.blocks[block]), aliasing, options);
        mark_clauses(program, block, options);
    }
}

} // namespace stagesim::sim::lowering
