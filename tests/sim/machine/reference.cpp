#include "tests/sim/machine/reference.hpp"

#include "isa/program/evaluate.hpp"

#include <cstring>
#include <map>

namespace stagesim::execution_test {
namespace {

using isa::Opcode;
using Arrays = std::map<isa::ArrayId, std::vector<std::byte>>;

class Item {
public:
    Item(const isa::Program& program, const Launch& launch, std::span<std::byte> buffer,
         std::uint64_t global_id, Arrays& local)
        : program_(program), launch_(launch), buffer_(buffer), global_id_(global_id), local_(local),
          registers_(program.registers.size()) {}

    /// Tells whether it stopped at a barrier, and not at the end.
    bool run() {
        while (true) {
            const isa::Block& block = program_.blocks[block_];
            const isa::Instruction& instruction = block.instructions[position_++];
            if (instruction.opcode == Opcode::barrier || instruction.opcode == Opcode::exit) {
                return instruction.opcode == Opcode::barrier;
            }
            if (isa::is_terminator(instruction.opcode)) {
                const bool is_first = instruction.operands.empty() || read(instruction.operands[0]) != 0;
                block_ = block.successors[is_first ? 0 : 1];
                position_ = 0;
            } else if (!instruction.guard || read(*instruction.guard) != 0) {
                execute(instruction);
            }
        }
    }

private:
    std::uint64_t read(const isa::Value& value) const {
        return value.is_register() ? registers_[value.id()] : value.bits;
    }

    std::byte* bytes_at(std::uint64_t address) {
        const isa::ArrayId id = isa::array_of(address);
        const isa::Array& array = program_.arrays.at(id);
        if (array.space == isa::Space::global) {
            return &buffer_[isa::offset_of(address)];
        }
        std::vector<std::byte>& bytes = (array.space == isa::Space::local ? local_ : private_)[id];
        bytes.resize(array.bytes);
        return &bytes.at(isa::offset_of(address));
    }

    void execute(const isa::Instruction& instruction) {
        std::vector<std::uint64_t> operands(instruction.operands.size());
        std::ranges::transform(instruction.operands, operands.begin(),
                               [&](const isa::Value& operand) { return read(operand); });
        if (instruction.opcode == Opcode::load || instruction.opcode == Opcode::store) {
            const unsigned size = isa::size_of(isa::component_type(instruction));
            std::byte* place = bytes_at(operands[0] + instruction.attributes.offset);
            for (unsigned component = 0; component < isa::component_count(instruction);
                 ++component, place += size) {
                if (instruction.opcode == Opcode::store) {
                    std::memcpy(place, &operands[component + 1], size);
                } else {
                    std::memcpy(&(registers_[instruction.results[component].id()] = 0), place, size);
                }
            }
            return;
        }
        std::uint64_t& result = registers_[instruction.results[0].id()];
        if (instruction.opcode == Opcode::global_id) {
            result = global_id_;
        } else if (instruction.opcode == Opcode::local_id) {
            result = global_id_ % launch_.local.x;
        } else {
            result = isa::evaluate(instruction, operands);
        }
    }

    const isa::Program& program_;
    const Launch& launch_;
    std::span<std::byte> buffer_;
    std::uint64_t global_id_;
    Arrays& local_;
    Arrays private_;
    std::vector<std::uint64_t> registers_;
    isa::BlockId block_ = 0;
    std::size_t position_ = 0;
};

} // namespace

void run_item_by_item(const isa::Program& program, const Launch& launch, std::span<std::byte> buffer) {
    for (std::uint64_t first = 0; first < launch.global.x; first += launch.local.x) {
        Arrays local;
        std::vector<Item> items;
        items.reserve(launch.local.x);
        for (std::uint64_t id = first; id < first + launch.local.x; ++id) {
            items.emplace_back(program, launch, buffer, id, local);
        }
        for (bool is_at_barrier = true; is_at_barrier;) {
            for (Item& item : items) {
                is_at_barrier = item.run();
            }
        }
    }
}

} // namespace stagesim::execution_test
