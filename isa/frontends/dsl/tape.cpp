#include "isa/frontends/dsl/tape.hpp"

#include "isa/passes/passes.hpp"
#include "isa/program/builder.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::dsl::detail {
namespace {

/// Turns marks into blocks and branches. Code that nothing reaches is left out.
class Assembler {
public:
    explicit Assembler(isa::Program& program) : builder_(program) {}

    void add(Entry& entry) {
        builder_.set_location(entry.instruction.location);
        switch (entry.kind) {
        case Entry::Kind::instruction:
            if (enter_block()) {
                builder_.append(std::move(entry.instruction));
            }
            break;
        case Entry::Kind::removed:
            break;
        case Entry::Kind::begin_if:
            skipping_.push_back(branch(entry.instruction.operands.front()));
            break;
        case Entry::Kind::begin_else:
            leave_block();
            std::swap(arriving_, skipping_.back());
            break;
        case Entry::Kind::end_if:
            join(skipping_.back());
            skipping_.pop_back();
            break;
        case Entry::Kind::begin_loop:
            begin_loop(entry.unroll);
            break;
        case Entry::Kind::leave_loop_unless:
            move_edges(branch(entry.instruction.operands.front()), loops_.back().leaving);
            break;
        case Entry::Kind::begin_latch:
            join(loops_.back().continuing);
            break;
        case Entry::Kind::end_loop:
            leave_block();
            connect(loops_.back().header);
            arriving_ = std::move(loops_.back().leaving);
            loops_.pop_back();
            break;
        case Entry::Kind::leave_loop:
        case Entry::Kind::next_pass:
            jump_within_loop(entry.kind);
            break;
        case Entry::Kind::exit:
            if (enter_block()) {
                builder_.exit();
            }
            break;
        }
    }

private:
    /// An edge whose target block is not known yet.
    struct Edge {
        isa::BlockId block = 0;
        unsigned successor = 0;
    };
    using Edges = std::vector<Edge>;

    struct OpenLoop {
        isa::BlockId header = 0;
        Edges leaving;
        Edges continuing;
    };

    static void move_edges(Edges from, Edges& to) { to.insert(to.end(), from.begin(), from.end()); }

    void connect(isa::BlockId target) {
        for (const Edge& edge : std::exchange(arriving_, {})) {
            builder_.program().blocks[edge.block].successors[edge.successor] = target;
        }
    }

    /// Starts a new block if any edge is waiting for one. Returns whether this place can be reached.
    bool enter_block() {
        if (!arriving_.empty()) {
            builder_.move_to(builder_.add_block());
            connect(builder_.block());
        }
        return !builder_.is_terminated();
    }

    void leave_block() {
        if (!builder_.is_terminated()) {
            builder_.jump(0);
            arriving_.push_back({builder_.block(), 0});
        }
    }

    void join(Edges& others) {
        if (!others.empty()) {
            leave_block();
            move_edges(std::exchange(others, {}), arriving_);
        }
    }

    /// Continues on the edge where the condition holds, and returns the edge where it does not.
    Edges branch(const isa::Value& condition) {
        if (!enter_block() || condition == isa::Value::predicate(true)) {
            return {};
        }
        builder_.branch(condition, 0, 0);
        arriving_ = {{builder_.block(), 0}};
        return {{builder_.block(), 1}};
    }

    void begin_loop(std::uint32_t unroll) {
        leave_block();
        if (enter_block()) {
            builder_.program().blocks[builder_.block()].unroll = unroll;
        }
        loops_.push_back({builder_.block()});
    }

    void jump_within_loop(Entry::Kind kind) {
        // A block of its own keeps the jump's line, and the shape of the source for export.
        enter_block();
        leave_block();
        OpenLoop& loop = loops_.back();
        move_edges(std::exchange(arriving_, {}),
                   kind == Entry::Kind::leave_loop ? loop.leaving : loop.continuing);
    }

    isa::Builder builder_;
    /// The edges into the next block. While there are any, the current block is terminated.
    Edges arriving_;
    /// For each open If, the edges that skip the block being assembled.
    std::vector<Edges> skipping_;
    std::vector<OpenLoop> loops_;
};

/// Drops results that the DSL made and the kernel never used, such as the value of `n++` or of an atomic.
void drop_unread_results(Tape& tape, const isa::Program& program) {
    std::vector<bool> is_read(program.registers.size());
    for (const Entry& entry : tape) {
        for_each_use(entry.instruction, [&](const isa::Value& operand) {
            if (operand.is_register()) {
                is_read[operand.id()] = true;
            }
        });
    }
    for (Entry& entry : tape) {
        isa::Instruction& instruction = entry.instruction;
        if (instruction.results.size() != 1 || is_read[instruction.results.front().id()]) {
            continue;
        }
        const std::string_view signature = isa::info(instruction.opcode).signature;
        if (instruction.opcode == isa::Opcode::move) {
            entry.kind = Entry::Kind::removed;
        } else if (signature.substr(1).starts_with("?:") &&
                   instruction.attributes.operation != isa::Operation::load) {
            instruction.results.clear();
        }
    }
}

/// Numbers registers by first appearance, since C++ compilers evaluate operands in different orders.
void renumber_registers(isa::Program& program) {
    const std::vector<isa::Register> recorded = std::exchange(program.registers, {});
    std::vector<std::optional<isa::Value>> renumbered(recorded.size());
    const auto renumber = [&](isa::Value& value) {
        if (value.is_register()) {
            std::optional<isa::Value>& known = renumbered[value.id()];
            if (!known) {
                known = program.add_register(value.type);
                program.registers.back() = recorded[value.id()];
            }
            value = *known;
        }
    };
    for (isa::Block& block : program.blocks) {
        for (isa::Instruction& instruction : block.instructions) {
            for_each_use(instruction, renumber);
            std::ranges::for_each(instruction.results, renumber);
        }
    }
}

} // namespace

void assemble(Tape tape, isa::Program& program) {
    drop_unread_results(tape, program);
    Assembler assembler(program);
    for (Entry& entry : tape) {
        assembler.add(entry);
    }
    renumber_registers(program);
    isa::passes::infer_spaces(program);
    isa::passes::finish(program);
}

} // namespace stagesim::dsl::detail
