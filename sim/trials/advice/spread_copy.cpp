#include "isa/analysis/loops.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/trials/advice/idea.hpp"

#include <fmt/format.h>

#include <utility>

// `if (id == 0) for (...) tile[i] = in[i];` becomes a loop whose passes the whole group shares.
namespace stagesim::sim::advice {
namespace {

/// How far a condition is followed back in search of the work-item's id.
constexpr unsigned deepest_condition = 8;

/// One work-item's share of a loop: every `count`-th pass, starting with pass `first`.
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

/// A variable that moves by the same amount in each pass: an index, or a pointer as in `*to++ = *from++`.
struct Induction : LoopVariable {
    Value step;
    /// The bytes of a pointer's step; 0 for an integer.
    std::int64_t stride = 0;

    Value moved(Emitter& emitter, const Value& from, const Value& passes) const {
        const Value distance = emitter.binary(Opcode::multiply, emitter.convert(passes, step.type), step);
        return stride == 0 ? emitter.binary(Opcode::add, from, distance)
                           : emitter.element_address(from, distance, stride);
    }
};

std::optional<Induction> induction_of(const Loops& loops, const SimpleLoop& loop, const Value& value) {
    const std::optional<LoopVariable> variable = loops.variable(loop, value);
    if (!variable) {
        return std::nullopt;
    }
    if (const std::optional<Value> step = loops.step(loop, value)) {
        return Induction{*variable, *step};
    }
    const Instruction* next = loops.definitions.writer(variable->next, Opcode::element_address);
    if (next != nullptr && next->operands[0] == value && next->operands[1].is_immediate()) {
        return Induction{*variable, next->operands[1], signed_value(next->operands[2])};
    }
    return std::nullopt;
}

/// A loop that carries only inductions, and whose header tests one of them against a bound.
struct CountedLoop {
    const SimpleLoop* loop = nullptr;
    std::vector<Induction> inductions;
    Induction counter;
    Value bound;
};

std::optional<CountedLoop> as_counted(const Program& program, const Loops& loops, const SimpleLoop& loop) {
    const std::vector<Instruction>& header = program.blocks[loop.header].instructions;
    const Instruction* test = header.back().opcode == Opcode::branch
                                  ? loops.definitions.writer(header.back().operands[0])
                                  : nullptr;
    if (test == nullptr || !has_trait(test->opcode, Trait::tests_order)) {
        return std::nullopt;
    }
    std::vector<Induction> inductions;
    for (auto move = header.begin(); move->opcode == Opcode::move; ++move) {
        const std::optional<Induction> induction = induction_of(loops, loop, move->results[0]);
        if (!induction) {
            return std::nullopt;
        }
        inductions.push_back(*induction);
    }
    for (const unsigned side : {0, 1}) {
        const auto counter = std::ranges::find(inductions, test->operands[side], &Induction::current);
        if (counter != inductions.end() && counter->stride == 0) {
            return CountedLoop{&loop, inductions, *counter, test->operands[1 - side]};
        }
    }
    return std::nullopt;
}

/// If the counter rises by one, gives code after the loop the final values that the single work-item would
/// have left.
void keep_final_values(Program& program, const Loops& loops, const CountedLoop& counted) {
    if (!is_constant(counted.counter.step, 1) || !loops.is_invariant(*counted.loop, counted.bound)) {
        return;
    }
    Block& entry = program.blocks[counted.loop->entry];
    std::vector<Instruction> code;
    Emitter emitter(program, code, entry.instructions.back().location);
    const Value passes = emitter.binary(Opcode::subtract, counted.bound, counted.counter.initial);
    for (const Induction& induction : counted.inductions) {
        const Value last = induction.moved(emitter, induction.initial, passes);
        for (BlockId block = 0; block < program.blocks.size(); ++block) {
            if (loops.flow.contains(*counted.loop, block)) {
                continue;
            }
            for (Instruction& instruction : program.blocks[block].instructions) {
                std::ranges::replace(instruction.operands, induction.current, last);
            }
        }
    }
    insert_before_terminator(entry, std::move(code));
}

/// Advances the induction variables by `passes` passes, on their way from this block to the loop's header.
void skip_passes(Program& program, BlockId block, const CountedLoop& counted, const Value& passes) {
    std::vector<Instruction> code;
    Emitter emitter(program, code, program.blocks[block].instructions.back().location);
    for (const Induction& induction : counted.inductions) {
        emitter.assign(induction.merge, induction.moved(emitter, induction.merge, passes));
    }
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

/// `nest` holds the loops to share, outermost first. `guarded` is the loop that only one work-item enters.
Variant share_loops(const Situation& situation, const Loops& loops, const SimpleLoop& guarded,
                    std::span<const CountedLoop> nest) {
    Program program = situation.simplified;
    admit_everyone(program, loops, guarded);
    keep_final_values(program, loops, nest.back());
    const std::vector<Share> shares = deal_shares(program, situation, nest.size());
    for (std::size_t level = 0; level < nest.size(); ++level) {
        const SimpleLoop& loop = *nest[level].loop;
        skip_passes(program, loop.entry, nest[level], shares[level].first);
        skip_passes(program, loop.latch, nest[level], Value::i32(signed_value(shares[level].count) - 1));
        program.blocks[loop.header].unroll = 1;
    }
    const std::int64_t rows = signed_value(shares.front().count);
    const std::int64_t columns = signed_value(shares.back().count);
    std::string message =
        nest.size() == 1
            ? fmt::format("Drop the test of its id, and let all {} share the {}loop: each starts at its own "
                          "id, and steps by the group's size.",
                          columns, nest[0].loop == &guarded ? "" : "inner ")
            : fmt::format("Drop the test of its id, and share both loops: in a group of {0} rows and {1} "
                          "columns, each starts at its own row and column, and steps by {0} and {1}.",
                          rows, columns);
    return {std::move(message), std::move(program)};
}

/// Adds a variant that shares the innermost loop around the block, and one that shares its parent loop too.
void add_variants(Idea& idea, const Situation& situation, BlockId block) {
    const Loops loops(situation.simplified);
    std::vector<CountedLoop> nest;
    bool is_counted = true;
    for (auto loop = loops.simple.rbegin(); loop != loops.simple.rend(); ++loop) {
        if (!loops.flow.contains(*loop, block)) {
            continue;
        }
        const std::optional<CountedLoop> counted = as_counted(situation.simplified, loops, *loop);
        is_counted = is_counted && counted && nest.size() < 2;
        if (is_counted) {
            nest.insert(nest.begin(), *counted);
        }
        if (Program probe = situation.simplified; admit_everyone(probe, loops, *loop)) {
            idea.is_partial = !is_counted;
            for (std::size_t depth = 1; depth <= nest.size(); ++depth) {
                idea.variants.push_back(share_loops(situation, loops, *loop, std::span(nest).last(depth)));
            }
            return;
        }
    }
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
            // Skip a line that several lanes execute, or that moves too little data or takes too little time
            // to matter.
            const Counters line = situation.line(load->location);
            const std::uint64_t groups = situation.inputs.launch.groups().count();
            if (line.active_lanes > line.executed + line.executed / 2 || line.global_bytes < items * groups ||
                situation.weight(load->location) < notable_weight) {
                continue;
            }
            const std::string problem =
                fmt::format("One work-item copies to '{}' while the others idle.", array->name);
            Idea idea{.location = situation.place(load->location),
                      .hint = problem + " Let each work-item copy a share."};
            add_variants(idea, situation, block);
            for (Variant& variant : idea.variants) {
                variant.message.insert(0, problem + " ");
            }
            return {std::move(idea)};
        }
    }
    return {};
}

} // namespace stagesim::sim::advice
