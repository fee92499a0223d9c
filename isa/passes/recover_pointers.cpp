#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>
#include <utility>

// An integer that always holds a pointer plus some offset gets a twin, which holds the same as a pointer.
// Casts back to a pointer then read the twin, and the integer's instructions die unless something else needs
// them.
namespace stagesim::isa::passes {
namespace {

class PointerRecovery {
public:
    explicit PointerRecovery(Program& program)
        : program_(program), holds_address_(program.registers.size()) {}

    bool run() {
        find_addresses();
        const auto casts_address = [&](const Instruction* each) {
            return is_cast_of_address(*each);
        };
        if (std::ranges::none_of(flatten(program_), casts_address)) {
            return false;
        }
        twins_.resize(holds_address_.size());
        for (RegisterId id = 0; id < twins_.size(); ++id) {
            if (holds_address_[id]) {
                twins_[id] = program_.add_register(Type::pointer, program_.registers[id].name);
            }
        }
        rewrite_program(program_, [&](Instruction& instruction, Emitter& emitter) {
            if (is_cast_of_address(instruction)) {
                instruction.opcode = Opcode::move;
                instruction.operands = {twin_of(instruction.operands[0])};
            } else if (!instruction.results.empty() && is_address(instruction.results[0])) {
                // The twin comes first, since the instruction may overwrite one of its operands.
                compute_twin(instruction, emitter);
            }
            emitter.append(std::move(instruction));
        });
        return true;
    }

private:
    bool is_address(const Value& value) const {
        return value.is_register() && value.id() < holds_address_.size() && holds_address_[value.id()];
    }

    Value twin_of(const Value& value) const {
        return value.type == Type::pointer ? value : twins_[value.id()];
    }

    bool is_cast_of_address(const Instruction& instruction) const {
        return instruction.opcode == Opcode::to_pointer && is_address(instruction.operands[0]);
    }

    /// Whether the result is an address, given the operands that are. With `is_strict`, each choice must be
    /// one.
    bool gives_address(const Instruction& writer, bool is_strict) const {
        const std::vector<Value>& operands = writer.operands;
        const Type type = writer.results[0].type;
        if (type != Type::i32 && type != Type::i64) {
            return false;
        }
        switch (writer.opcode) {
        case Opcode::bitcast:
            return operands[0].type == Type::pointer;
        case Opcode::move:
        case Opcode::resize_unsigned:
            return is_address(operands[0]);
        case Opcode::add:
            return is_strict ? is_address(operands[0]) != is_address(operands[1])
                             : is_address(operands[0]) || is_address(operands[1]);
        case Opcode::subtract:
            return is_address(operands[0]) && !is_address(operands[1]);
        case Opcode::multiply_add:
            return is_address(operands[2]) && !is_address(operands[0]) && !is_address(operands[1]);
        case Opcode::select:
            return is_strict ? is_address(operands[1]) && is_address(operands[2])
                             : is_address(operands[1]) || is_address(operands[2]);
        default:
            return false;
        }
    }

    /// Takes every register that some writer may give an address, and then drops those that another does not.
    void find_addresses() {
        std::vector<const Instruction*> writers = flatten(program_);
        std::erase_if(writers, [](const Instruction* each) { return each->results.empty(); });
        for (const bool is_strict : {false, true}) {
            for (bool has_changed = true; std::exchange(has_changed, false);) {
                for (const Instruction* writer : writers) {
                    const bool gives = gives_address(*writer, is_strict);
                    for (const Value& result : writer->results) {
                        if (gives != is_strict && holds_address_[result.id()] != gives) {
                            holds_address_[result.id()] = gives;
                            has_changed = true;
                        }
                    }
                }
            }
        }
    }

    void compute_twin(const Instruction& writer, Emitter& emitter) const {
        const std::vector<Value>& operands = writer.operands;
        const auto give = [&](Opcode opcode, std::vector<Value> sources) {
            emitter.append({.opcode = opcode,
                            .results = {twin_of(writer.results[0])},
                            .operands = std::move(sources),
                            .guard = writer.guard});
        };
        switch (writer.opcode) {
        case Opcode::add: {
            const std::size_t base = is_address(operands[0]) ? 0 : 1;
            return give(Opcode::element_address,
                        {twin_of(operands[base]), operands[1 - base], Value::i64(1)});
        }
        case Opcode::subtract:
            return give(Opcode::element_address, {twin_of(operands[0]), operands[1], Value::i64(-1)});
        case Opcode::multiply_add:
            if (operands[1].is_immediate() && operands[1].type == Type::i64) {
                return give(Opcode::element_address, {twin_of(operands[2]), operands[0], operands[1]});
            }
            return give(Opcode::element_address,
                        {twin_of(operands[2]), emitter.binary(Opcode::multiply, operands[0], operands[1]),
                         Value::i64(1)});
        case Opcode::select:
            return give(Opcode::select, {operands[0], twin_of(operands[1]), twin_of(operands[2])});
        default:
            return give(Opcode::move, {twin_of(operands[0])});
        }
    }

    Program& program_;
    /// These two are by register.
    std::vector<bool> holds_address_;
    std::vector<Value> twins_;
};

} // namespace

bool recover_pointers(Program& program) {
    return PointerRecovery(program).run();
}

} // namespace stagesim::isa::passes
