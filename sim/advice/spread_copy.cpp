#include "sim/advice/idea.hpp"
#include "sim/lowering/analysis/aliasing.hpp"
#include "sim/lowering/analysis/loops.hpp"

#include <fmt/core.h>

#include <utility>

// `if (id == 0) for (...) tile[i] = in[i];` becomes a loop whose passes the whole group shares.
namespace stagesim::sim::advice {
namespace {

/// How far a condition is followed back in search of the work-item's id.
constexpr unsigned deepest_condition = 8;

/// Work-item `first` of every `count` takes a pass.
struct Share {
    Value first;
    Value count;
};

bool depends_on_item(const Definitions& definitions, const Value& value, unsigned depth = deepest_condition) {
    const Instruction* writer = definitions.writer(value);
    return writer != nullptr && depth > 0 &&
           (writer->opcode == Opcode::local_id ||
            std::ranges::any_of(writer->operands, [&](const Value& operand) {
                return depends_on_item(definitions, operand, depth - 1);
            }));
}

/// Makes each test of the work-item's id on the way to the loop let everyone through.
bool admit_everyone(Program& program, const Loops& loops, const SimpleLoop& loop) {
    bool has_admitted = false;
    for (BlockId inside = loop.header, before = loop.entry;;) {
        Block& block = program.blocks[before];
        if (Instruction& end = block.instructions.back(); end.opcode == Opcode::branch) {
            if (!depends_on_item(loops.definitions, end.operands[0])) {
                break;
            }
            end.operands[0] = Value::predicate(block.successors[0] == inside);
            has_admitted = true;
        }
        if (loops.flow.predecessors[before].size() != 1) {
            break;
        }
        inside = std::exchange(before, loops.flow.predecessors[before][0]);
    }
    return has_admitted;
}

/// The loop's only variable, if it counts in fixed steps and the header tests it against a bound.
std::optional<LoopVariable> lone_counter(const Program& program, const Loops& loops, const SimpleLoop& loop) {
    const std::vector<Instruction>& header = program.blocks[loop.header].instructions;
    if (header.back().opcode != Opcode::branch || header[0].opcode != Opcode::move ||
        header[1].opcode == Opcode::move || !loops.step(loop, header[0].results[0])) {
        return std::nullopt;
    }
    const Value counter = header[0].results[0];
    const Instruction* test = loops.definitions.writer(header.back().operands[0]);
    const bool has_bound = test != nullptr && test->opcode >= Opcode::less_signed &&
                           test->opcode <= Opcode::less_equal_unsigned &&
                           std::ranges::count(test->operands, counter) == 1;
    return has_bound ? loops.variable(loop, counter) : std::nullopt;
}

/// Adds so many steps to the counter, on its way from this block to the loop's header.
void add_steps(Program& program, BlockId block, const Value& counter, const Value& steps, const Value& step) {
    std::vector<Instruction> code;
    Emitter emitter(program, code, program.blocks[block].instructions.back().location);
    const Value distance = emitter.binary(Opcode::multiply, emitter.convert(steps, step.type), step);
    emitter.assign(counter, emitter.binary(Opcode::add, counter, distance));
    insert_before_terminator(program.blocks[block], std::move(code));
}

/// One share for each loop, outermost first. Neighbouring work-items take neighbouring inner passes.
std::vector<Share> deal_shares(Program& program, const Situation& situation, std::size_t depth) {
    const Extent& size = situation.inputs.launch.local;
    std::vector<Instruction> code;
    Emitter emitter(program, code, program.blocks[0].instructions[0].location);
    Value item = Value::i32(0);
    for (std::uint8_t dimension = 3; dimension-- > 0;) {
        const Value id = program.add_register(Type::i32);
        emitter.append({Opcode::local_id, {id}, {}, {.dimension = dimension}});
        const Value above =
            emitter.binary(Opcode::multiply, item, static_cast<std::int64_t>(size[dimension]));
        item = emitter.binary(Opcode::add, above, id);
    }
    const auto items = static_cast<std::int64_t>(size.count());
    std::vector<Share> shares{{item, Value::i32(items)}};
    if (depth == 2) {
        const auto across = static_cast<std::int64_t>(
            size.y > 1 ? size.x : std::gcd(size.x, std::uint64_t{situation.device.global_window_lanes}));
        shares = {{emitter.binary(Opcode::divide_unsigned, item, across), Value::i32(items / across)},
                  {emitter.binary(Opcode::remainder_unsigned, item, across), Value::i32(across)}};
    }
    std::vector<Instruction>& entry = program.blocks[0].instructions;
    entry.insert(entry.begin(), code.begin(), code.end());
    return shares;
}

/// Tries the innermost loop around the block, and then that loop with its parent.
std::optional<Program> share_loops(const Situation& situation, const Loops& loops, BlockId block) {
    std::vector<const SimpleLoop*> nest;
    for (auto loop = loops.simple.rbegin(); loop != loops.simple.rend() && nest.size() < 2; ++loop) {
        if (!loops.flow.contains(*loop, block)) {
            continue;
        }
        if (!lone_counter(situation.simplified, loops, *loop)) {
            break;
        }
        nest.insert(nest.begin(), &*loop);
        Program program = situation.simplified;
        if (!admit_everyone(program, loops, *loop)) {
            continue;
        }
        const std::vector<Share> shares = deal_shares(program, situation, nest.size());
        for (std::size_t level = 0; level < nest.size(); ++level) {
            const LoopVariable counter = *lone_counter(situation.simplified, loops, *nest[level]);
            const Value step = *loops.step(*nest[level], counter.current);
            add_steps(program, nest[level]->entry, counter.merge, shares[level].first, step);
            add_steps(program, nest[level]->latch, counter.merge,
                      Value::i32(signed_value(shares[level].count) - 1), step);
            program.blocks[nest[level]->header].unroll = 1;
        }
        return program;
    }
    return std::nullopt;
}

} // namespace

Ideas spread_copy(const Situation& situation) {
    const Program& program = situation.simplified;
    const std::uint64_t items = situation.inputs.launch.local.count();
    if (items == 1) {
        return {};
    }
    const Definitions definitions(program);
    const Aliasing aliasing(program, situation.device.lowering);
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        for (const Instruction& store : program.blocks[block].instructions) {
            const Instruction* load =
                is_plain_store(store) ? definitions.writer(store.operands[1], Opcode::load) : nullptr;
            const Array* array = load != nullptr ? aliasing.array(store.operands[0]) : nullptr;
            if (array == nullptr || array->space == Space::private_memory) {
                continue;
            }
            // One work-item that moves one value is no copy.
            const Counters line = situation.line(load->location);
            const std::uint64_t groups = situation.inputs.launch.groups().count();
            if (line.active_lanes > line.executed + line.executed / 2 || line.global_bytes < items * groups ||
                situation.weight(load->location) < notable_weight) {
                continue;
            }
            const std::string problem =
                fmt::format("One work-item copies to {} while the others idle.", array->name);
            Idea idea{.location = situation.place(load->location),
                      .hint = problem + " Let each work-item copy a share."};
            if (std::optional<Program> shared = share_loops(situation, Loops(program), block)) {
                idea.variants.push_back(
                    {fmt::format(
                         "{} Drop the test of its id, and let all {} share the loop: each starts at its "
                         "own id, and steps by the group's size.",
                         problem, items),
                     std::move(*shared)});
            }
            return {std::move(idea)};
        }
    }
    return {};
}

} // namespace stagesim::sim::advice
