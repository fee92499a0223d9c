#include "sim/timing/trace/operation.hpp"

#include "sim/timing/devices/routines.hpp"

#include <set>

namespace stagesim::sim::trace {
namespace {

/// Whether the wavefront has nothing left to do after this position.
bool only_exit_follows(const isa::Program& program, const isa::Block* block, std::size_t position) {
    for (std::size_t hops = 0; hops < program.blocks.size(); ++hops) {
        while (block->instructions[position].opcode == isa::Opcode::marker) {
            ++position;
        }
        if (block->instructions[position].opcode != isa::Opcode::jump) {
            return block->instructions[position].opcode == isa::Opcode::exit;
        }
        block = &program.blocks[block->successors[0]];
        position = 0;
    }
    return false;
}

bool takes_slow_path(const isa::Instruction& instruction) {
    const bool is_narrow_store = instruction.opcode == isa::Opcode::store &&
                                 isa::access_bytes(instruction) < sizeof(std::uint32_t) &&
                                 !instruction.attributes.is_texel;
    return instruction.attributes.space == isa::Space::global &&
           (instruction.opcode == isa::Opcode::atomic || is_narrow_store);
}

/// Gives each register a slot on the scoreboard. Registers that live inside one block share slots, which
/// keeps a wavefront's state small however far loops were unrolled.
class SlotTable {
public:
    explicit SlotTable(const isa::Program& program) : registers_(program.registers.size()) {
        std::uint32_t index = 0;
        for (const isa::Block& block : program.blocks) {
            for (const isa::Instruction& instruction : block.instructions) {
                for (const isa::Value& operand : instruction.operands) {
                    note(operand, block, index, true);
                }
                if (instruction.guard) {
                    note(*instruction.guard, block, index, true);
                }
                for (const isa::Value& result : instruction.results) {
                    note(result, block, index, false);
                }
                ++index;
            }
        }
    }

    bool is_read(const isa::Value& value) const { return registers_[value.id()].is_read; }
    std::uint32_t size() const { return size_; }

    /// Call in the order of the program.
    std::uint32_t slot(const isa::Value& value, std::uint32_t index) {
        if (index != index_) {
            index_ = index;
            free_.insert(free_.end(), released_.begin(), released_.end());
            released_.clear();
        }
        Use& use = registers_[value.id()];
        if (use.slot == TimedOperation::no_slot) {
            if (use.is_temporary && !free_.empty()) {
                use.slot = free_.back();
                free_.pop_back();
            } else {
                use.slot = size_++;
            }
        }
        if (use.is_temporary && use.is_read && use.last == index) {
            use.is_temporary = false;
            released_.push_back(use.slot);
        }
        return use.slot;
    }

private:
    struct Use {
        const isa::Block* block = nullptr;
        std::uint32_t last = 0;
        std::uint32_t slot = TimedOperation::no_slot;
        bool is_temporary = false;
        bool is_read = false;
    };

    void note(const isa::Value& value, const isa::Block& block, std::uint32_t index, bool reads) {
        if (!value.is_register()) {
            return;
        }
        Use& use = registers_[value.id()];
        use.is_temporary = use.block == nullptr ? !reads : use.is_temporary && use.block == &block;
        use.block = &block;
        use.last = index;
        use.is_read = use.is_read || reads;
    }

    std::vector<Use> registers_;
    std::vector<std::uint32_t> free_;
    std::vector<std::uint32_t> released_;
    std::uint32_t index_ = 0;
    std::uint32_t size_ = 0;
};

void assign_slots(TimedOperation& operation, SlotTable& slots, std::uint32_t index) {
    const isa::Instruction& instruction = *operation.instruction;
    for (const isa::Value& operand : instruction.operands) {
        if (operand.is_register() && instruction.opcode == isa::Opcode::branch) {
            operation.predicate = slots.slot(operand, index);
        } else if (operand.is_register()) {
            operation.operands.push_back(slots.slot(operand, index));
        }
    }
    if (instruction.guard && instruction.guard->is_register()) {
        operation.predicate = slots.slot(*instruction.guard, index);
    }
    for (const isa::Value& result : instruction.results) {
        if (slots.is_read(result)) {
            operation.results.push_back(slots.slot(result, index));
        }
    }
}

/// In a one-block loop, makes an instruction that overwrites an access's operand wait until the access has
/// read it. Returns the new number of slots.
std::uint32_t guard_operands(std::span<TimedOperation> loop, std::uint32_t slots) {
    std::map<isa::RegisterId, TimedOperation*> last_reader;
    // The second round finds the writers that come before their reader.
    for (const bool is_first_round : {true, false}) {
        for (TimedOperation& operation : loop) {
            const isa::Instruction& instruction = *operation.instruction;
            for (const isa::Value& result : instruction.results) {
                const auto reader = last_reader.extract(result.id());
                // Across passes, a load needs no slot, since its result is ready only after its operands were
                // read.
                if (reader && (is_first_round || reader.mapped()->results.empty())) {
                    std::uint32_t& slot = reader.mapped()->operands_read;
                    slot = slot == TimedOperation::no_slot ? slots++ : slot;
                    operation.operands.push_back(slot);
                }
            }
            const bool is_local_load =
                instruction.opcode == isa::Opcode::load && instruction.attributes.space == isa::Space::local;
            const bool is_access =
                (isa::info(instruction.opcode).unit == isa::Unit::memory && !is_local_load) ||
                operation.action == Action::item_copy;
            for (const isa::Value& operand : instruction.operands) {
                if (is_first_round && is_access && operand.is_register()) {
                    last_reader[operand.id()] = &operation;
                }
            }
        }
    }
    return slots;
}

devices::Pipe pipe_of(const devices::Cost& cost) {
    return static_cast<devices::Pipe>(std::ranges::find(devices::pipe_names, cost.pipe) -
                                      devices::pipe_names.begin());
}

bool is_precise_quotient(const isa::Instruction& instruction) {
    return (instruction.opcode == isa::Opcode::float_divide || instruction.opcode == isa::Opcode::sqrt) &&
           !instruction.attributes.is_approximate && instruction.results[0].type != isa::Type::f16;
}

void price_product(TimedOperation& operation, const devices::Device& device) {
    // The device's figures are for m16n8k16 of halves.
    constexpr double usual_products = 16 * 8 * 16;
    constexpr double usual_bits = 16;
    const isa::MatrixProduct& product = operation.instruction->attributes.product;
    operation.pipe = devices::Pipe::tensor;
    if (product.is_of_warpgroup()) {
        operation.busy = device.tensor_warpgroup_cycles * product.n / isa::core_rows;
        return;
    }
    const double cycles = product.a == isa::NumberFormat::f64
                              ? device.tensor_double_cycles
                              : device.tensor_cycles * isa::info(product.a).bits / usual_bits;
    operation.busy = cycles * product.m * product.n * product.k / usual_products;
    operation.latency = static_cast<unsigned>(operation.busy) + device.tensor_latency;
}

TimedOperation priced(const isa::Instruction& instruction, lowering::Issue issue,
                      const devices::Device& device) {
    TimedOperation operation{&instruction, action_of(instruction, device)};
    const bool is_narrowed = issue == lowering::Issue::narrowed;
    const devices::Cost cost = is_narrowed ? device.cost(devices::narrowed_class(instruction))
                                           : devices::cost_of(device, instruction);
    operation.latency = cost.latency;
    operation.issue_cycles = device.issue_cycles;
    if (operation.action == Action::arithmetic) {
        operation.pipe = pipe_of(cost);
        operation.issue_cycles *= cost.instructions;
        operation.busy = cost.busy;
        operation.checks_operands = device.issue_special_operands != 0 && is_precise_quotient(instruction);
    }
    if (instruction.attributes.product.m != 0) {
        price_product(operation, device);
    }
    const bool has_effects = depends_on_operands(operation.action) && instruction.opcode != isa::Opcode::load;
    if (issue == lowering::Issue::clause) {
        operation.action = Action::clause;
    } else if (issue == lowering::Issue::folded && !has_effects) {
        operation.action = Action::fold;
    } else if (issue == lowering::Issue::bundled && operation.action == Action::arithmetic) {
        operation.action = Action::bundle;
    } else if (issue != lowering::Issue::alone && !is_narrowed) {
        operation.issue_cycles = 0;
    }
    return operation;
}

/// Gives each of a block's integer additions, left shifts and moves to the pipe that has had less to do so
/// far.
void balance_additions(std::span<TimedOperation> block, const devices::Device& device) {
    const devices::Pipe multiplier = pipe_of(device.cost(devices::CostClass::multiply));
    std::array<double, devices::pipe_names.size()> load{};
    std::vector<TimedOperation*> movable;
    // An addition that has a shift or another addition folded into it is beyond the multiplier.
    std::set<isa::Value> folded_in;
    for (TimedOperation& operation : block) {
        const isa::Instruction& instruction = *operation.instruction;
        if (operation.action == Action::fold &&
            isa::family_of(instruction.opcode) == isa::Family::arithmetic) {
            folded_in.insert(instruction.results[0]);
        }
        const bool is_plain = std::ranges::none_of(
            instruction.operands, [&](const isa::Value& each) { return folded_in.contains(each); });
        const devices::CostClass kind = devices::cost_class(*operation.instruction);
        if (operation.action != Action::arithmetic) {
            continue;
        }
        if (is_plain && (kind == devices::CostClass::integer || kind == devices::CostClass::move ||
                         kind == devices::CostClass::integer64)) {
            movable.push_back(&operation);
        } else {
            load[static_cast<unsigned>(operation.pipe)] += operation.busy;
        }
    }
    double& own_load = load[static_cast<unsigned>(devices::Pipe::integer)];
    double& multiplier_load = load[static_cast<unsigned>(multiplier)];
    double movable_load = 0;
    for (const TimedOperation* operation : movable) {
        movable_load += operation->busy;
    }
    // The moved ones are spread evenly, so that both pipes have work throughout the block.
    const double share =
        std::clamp((own_load + movable_load - multiplier_load) / 2 / std::max(movable_load, 1.0), 0.0, 1.0);
    double due = 0.5;
    for (TimedOperation* operation : movable) {
        due += share;
        if (due >= 1) {
            due -= 1;
            operation->pipe = multiplier;
        }
    }
}

/// Registers are not allocated, so each instruction is charged the mean conflicts of those that read as many.
void charge_register_conflicts(std::span<TimedOperation> block, const devices::Device& device) {
    std::span<const isa::Value> kept;
    for (TimedOperation& operation : block) {
        if (operation.action != Action::arithmetic || operation.pipe == devices::Pipe::tensor) {
            continue;
        }
        const std::vector<isa::Value>& operands = operation.instruction->operands;
        std::set<isa::Value> fetched;
        bool reuses = false;
        for (std::size_t place = 0; place < operands.size(); ++place) {
            const isa::Value& operand = operands[place];
            if (operand.is_register() && operand.type != isa::Type::predicate) {
                fetched.insert(operand);
                reuses = reuses || (place < kept.size() && kept[place] == operand);
            }
        }
        // With one operand still at hand, the compiler finds different banks for the others.
        if (fetched.size() > 1 && !reuses) {
            operation.register_conflicts = fetched.size() == 2 ? device.issue_two_register_conflicts
                                                               : device.issue_three_register_conflicts;
        }
        kept = operands;
    }
}

} // namespace

TimedProgram::TimedProgram(const lowering::Lowered& lowered, const devices::Device& device) {
    SlotTable slots(lowered.program);
    for (const isa::Block& block : lowered.program.blocks) {
        for (std::size_t position = 0; position < block.instructions.size(); ++position) {
            const isa::Instruction& instruction = block.instructions[position];
            const auto index = static_cast<std::uint32_t>(operations.size());
            TimedOperation operation = priced(instruction, lowered.issue[index], device);
            // The launch ends only when its writes have landed, so a last wait for them costs nothing.
            if (instruction.opcode == isa::Opcode::wait_ack &&
                only_exit_follows(lowered.program, &block, position + 1)) {
                operation.action = Action::fold;
            }
            assign_slots(operation, slots, index);
            const unsigned length =
                takes_no_slot(operation.action) ? 0 : operation.issue_cycles / device.issue_cycles;
            operation.first_code_line = machine_instructions * device.instructions_bytes / code_line_bytes;
            operation.last_code_line = (machine_instructions + std::max(length, 1U) - 1) *
                                       device.instructions_bytes / code_line_bytes;
            code_lines = operation.last_code_line + 1;
            machine_instructions += length;
            needs_slow_path = needs_slow_path || takes_slow_path(instruction);
            operations.push_back(std::move(operation));
        }
    }
    scoreboard_slots = slots.size();
    std::size_t first = 0;
    for (isa::BlockId id = 0; id < lowered.program.blocks.size(); ++id) {
        const isa::Block& block = lowered.program.blocks[id];
        if (device.issue_reads_operands_late && std::ranges::count(block.successors, id) != 0) {
            scoreboard_slots = guard_operands(std::span(operations).subspan(first, block.instructions.size()),
                                              scoreboard_slots);
        }
        if (device.issue_balances_additions) {
            balance_additions(std::span(operations).subspan(first, block.instructions.size()), device);
        }
        charge_register_conflicts(std::span(operations).subspan(first, block.instructions.size()), device);
        first += block.instructions.size();
    }
}

} // namespace stagesim::sim::trace
